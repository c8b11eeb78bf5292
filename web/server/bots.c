/* One bot's results, cut every way, and its career. */
#include "web/server/documents.h"

#include "db/history.h"

/* Shares of the time limit. Most bots use a tiny one, so the steps grow. */
static const double SHARES[] = {0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.6, 1};

typedef struct {
    int wins, losses;
} Score;

typedef struct {
    Score all, sizes[MAX_SIZE + 1], seats[SEATS], endings[REASON_COUNT];
    Score *opponents; /* by label */
    int64_t replies;
    double total_ms, slowest_ms;
    int limit_ms, games_by_share[COUNT_OF(SHARES)];
    int lineage; /* a label */
} Profile;

/* The seat in which a bot played a game of that tournament, or NOBODY. */
static int seat_of(const Digest *game, int tournament, int bot) {
    const int *labels = tournament ? game->names : game->careers;
    if (tournament && game->tournament != tournament)
        return NOBODY;
    return labels[SEAT_FIRST] == bot    ? SEAT_FIRST
           : labels[SEAT_SECOND] == bot ? SEAT_SECOND
                                        : NOBODY;
}

static void count_replies(Profile *profile, const Digest *game, int seat) {
    int replies = (game->plies + 1 - seat) / 2;
    if (replies == 0)
        return;
    profile->replies += replies;
    profile->total_ms += game->total_ms[seat];
    profile->slowest_ms = GREATER(profile->slowest_ms, game->slowest_ms[seat]);
    size_t step = 0;
    while (step + 1 < COUNT_OF(SHARES) && game->slowest_ms[seat] > SHARES[step] * profile->limit_ms)
        step++;
    profile->games_by_share[step]++;
}

static void count_game(Profile *profile, const Digest *game, int seat, int opponent) {
    Score *scores[] = {&profile->all, &profile->sizes[game->size], &profile->seats[seat],
                       &profile->endings[game->reason], &profile->opponents[opponent]};
    for (size_t i = 0; i < COUNT_OF(scores); i++)
        ++*(game->winner == seat ? &scores[i]->wins : &scores[i]->losses);
    count_replies(profile, game, seat);
}

static int lineage_of(const ArchivedTournament *tournament, int name) {
    FOR_EACH (const ArchivedEntrant, entrant, &tournament->entrants)
        if (entrant->name == name)
            return entrant->lineage;
    return name;
}

static Profile profile_of(const Archive *archive, int tournament, int bot) {
    const ArchivedTournament *tournaments = archive->tournaments.items;
    Profile profile = {.opponents = NEW_ARRAY(Score, archive->labels.list.count),
                       .limit_ms = tournament ? tournaments[tournament].timeout_ms : 0};
    DigestRange range = archive_digests(archive, tournament);
    int name = bot, latest = tournament;
    for (const Digest *game = range.begin; game != range.end; game++) {
        int seat = seat_of(game, tournament, bot);
        if (seat == NOBODY)
            continue;
        int opponent = (tournament ? game->names : game->careers)[!seat];
        if (opponent == bot)
            continue;
        latest = game->tournament;
        name = game->names[seat];
        profile.limit_ms = tournaments[latest].timeout_ms;
        count_game(&profile, game, seat, opponent);
    }
    profile.lineage = latest ? lineage_of(&tournaments[latest], name) : bot;
    return profile;
}

/* Takes over the key. */
static void add_score(cJSON *rows, cJSON *key, Score score) {
    cJSON *row = cJSON_CreateArray();
    cJSON_AddItemToArray(row, key);
    cJSON_AddItemToArray(row, cJSON_CreateNumber(score.wins));
    cJSON_AddItemToArray(row, cJSON_CreateNumber(score.losses));
    cJSON_AddItemToArray(rows, row);
}

static bool has_games(Score score) {
    return score.wins + score.losses > 0;
}

static void add_scores(cJSON *document, const Archive *archive, const Profile *profile) {
    cJSON *opponents = cJSON_AddArrayToObject(document, "opponents"),
          *sizes = cJSON_AddArrayToObject(document, "sizes");
    cJSON *seats = cJSON_AddArrayToObject(document, "seats"),
          *endings = cJSON_AddArrayToObject(document, "endings");
    for (int label = 0; label < archive->labels.list.count; label++)
        if (has_games(profile->opponents[label]))
            add_score(opponents, cJSON_CreateString(archive->labels.list.items[label]),
                      profile->opponents[label]);
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++)
        if (has_games(profile->sizes[size]))
            add_score(sizes, cJSON_CreateNumber(size), profile->sizes[size]);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        add_score(seats, cJSON_CreateString(seat_name(seat)), profile->seats[seat]);
    for (Reason reason = 0; reason < REASON_COUNT; reason++)
        if (has_games(profile->endings[reason]))
            add_score(endings, cJSON_CreateString(reason_name(reason)), profile->endings[reason]);
}

static void add_replies(cJSON *replies, const Profile *profile) {
    cJSON_AddNumberToObject(replies, "count", (double)profile->replies);
    json_add_real(replies, "mean_ms", profile->replies > 0,
                  profile->total_ms / (double)GREATER(profile->replies, 1), 3);
    json_add_real(replies, "max_ms", profile->replies > 0, profile->slowest_ms, 3);
    cJSON_AddNumberToObject(replies, "limit_ms", profile->limit_ms);
    cJSON *slowest = cJSON_AddArrayToObject(replies, "slowest");
    for (size_t step = 0; step < COUNT_OF(SHARES); step++)
        cJSON_AddItemToArray(
            slowest,
            cJSON_CreateDoubleArray((double[]){SHARES[step], profile->games_by_share[step]}, 2));
}

cJSON *document_bot(const Archive *archive, int tournament, int bot) {
    Profile profile = profile_of(archive, tournament, bot);
    cJSON *document = cJSON_CreateObject();
    json_add_string(document, "bot", archive->labels.list.items[bot]);
    json_add_string(document, "name", archive->labels.list.items[profile.lineage]);
    cJSON_AddNumberToObject(document, "wins", profile.all.wins);
    cJSON_AddNumberToObject(document, "losses", profile.all.losses);
    add_scores(document, archive, &profile);
    add_replies(cJSON_AddObjectToObject(document, "replies"), &profile);
    free(profile.opponents);
    return document;
}

static void append_row(void *array, cJSON *row) {
    cJSON *copy = json_append_object(array);
    /* The row's keys are SQLite's, and do not last. */
    for (const cJSON *item = row->child; item; item = item->next)
        cJSON_AddItemToObject(copy, item->string, cJSON_Duplicate(item, false));
}

cJSON *document_career(Store *store, const char *name, int tournament, Error *error) {
    cJSON *document = cJSON_CreateObject();
    json_add_string(document, "name", name);
    if (history_list_career(store, name, tournament, append_row,
                            cJSON_AddArrayToObject(document, "tournaments"), error))
        return document;
    cJSON_Delete(document);
    return NULL;
}
