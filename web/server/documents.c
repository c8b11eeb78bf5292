/*
 * Each function reads from db/ and builds one JSON document. The live API and the report file both
 * use them, so the two always agree.
 *
 * Whatever is built here is public. The store gives no bot's address as its name, and nothing here
 * reads a URL, a command or an organizer's note.
 */
#include "web/server/documents.h"

#include "base/unicode.h"
#include "db/analyses.h"
#include "db/gates.h"
#include "db/overview.h"
#include "referee/causes.h"
#include "referee/formats/kinds.h"
#include "referee/formats/schedule.h"
#include "reports/game.h"
#include "reports/gate.h"
#include "reports/ladder.h"
#include "reports/notes.h"
#include "reports/standings.h"

enum { MOST_IN_CROSSTABLE = 100, MOST_PATH_POINTS = 1000, LATEST_MATCHES = 20, PLOTTED_TEAMS = 10 };

static const char *const *hints;

void documents_use_hints(const char *const *words) {
    hints = words;
}

Publisher publisher_open(const char *path, bool shows_replies, Error *error) {
    Store *store = store_open(path, STORE_READ, error);
    if (store && statistics_use_public_names(store, error))
        return (Publisher){store, shows_replies};
    store_close(store);
    return (Publisher){0};
}

bool publisher_find_player(Publisher from, int64_t tournament, const char *name,
                           PlayerFilter *player, Error *error) {
    Error why = {0};
    bool is_found = history_find_player(
        from.store, name, tournament ? NAME_OF_ENTRANT : NAME_OF_VERSION, player, &why);
    if (why.cause != CAUSE_NO_SUCH_BOT)
        error_copy(error, &why);
    error_clear(&why);
    return is_found && statistics_has_player(from.store, *player);
}

/* Tournaments */

static cJSON *wait_json(const TournamentSummary *summary) {
    const Wait *wait = &summary->wait;
    if (wait->kind == WAIT_NONE)
        return cJSON_CreateNull();
    cJSON *object = cJSON_CreateObject();
    json_add_string(object, "for",
                    wait->kind == WAIT_FOR_START    ? "start"
                    : wait->kind == WAIT_FOR_ABSENT ? "absent"
                                                    : "network");
    cJSON_AddNumberToObject(object, "count", wait->count);
    cJSON *names = cJSON_AddArrayToObject(object, "bots");
    FOR_EACH (char *, name, &summary->awaited)
        cJSON_AddItemToArray(names, cJSON_CreateString(*name));
    json_add_string(object, "until", wait->until ? clock_iso(wait->until).text : NULL);
    return object;
}

static void add_tournament(void *array, const TournamentSummary *summary) {
    cJSON *row = json_append_object(array);
    json_add_string(row, "name", summary->name);
    json_add_string(row, "kind", summary->kind);
    json_add_string(row, "state",
                    summary->finished_at  ? "finished"
                    : summary->is_running ? "running"
                                          : "stopped");
    cJSON_AddNumberToObject(row, "entrants", summary->entrants);
    cJSON_AddNumberToObject(row, "games", summary->games);
    cJSON_AddNumberToObject(row, "planned_games", summary->planned_games);
    cJSON_AddNumberToObject(row, "timeout_ms", summary->timeout_ms);
    json_add_string(row, "started_at", clock_iso(summary->started_at).text);
    json_add_string(row, "finished_at",
                    summary->finished_at ? clock_iso(summary->finished_at).text : NULL);
    json_add_real(row, "eta_seconds", summary->seconds_left >= 0, summary->seconds_left, 0);
    cJSON_AddItemToObject(row, "waiting", wait_json(summary));
}

cJSON *document_tournaments(Publisher from, int64_t tournament, Error *error) {
    cJSON *array = cJSON_CreateArray();
    statistics_list_tournaments(from.store, tournament, add_tournament, array, error);
    return array;
}

cJSON *document_host(Publisher from, Error *error) {
    EventOverview event;
    overview_of_event(from.store, from.hosted, &event, error);
    cJSON *document = cJSON_CreateObject();
    json_add_string(document, "name", event.name);
    json_add_string(document, "registration", event.takes_teams ? "open" : "closed");
    cJSON_AddBoolToObject(document, "paused", event.is_paused);
    json_add_string(document, "format", event.is_league ? KIND_LEAGUE : KIND_LADDER);
    json_add_string(document, "state", event.state);
    cJSON_AddBoolToObject(document, "frozen", event.is_frozen);
    json_add_string(document, "deadline",
                    event.deadline_at ? clock_iso(event.deadline_at).text : NULL);
    json_add_string(document, "ends_at", event.ends_at ? clock_iso(event.ends_at).text : NULL);
    cJSON_AddBoolToObject(document, "graded", event.is_graded);
    json_add_string(document, "final", event.final_name);
    cJSON_AddNumberToObject(document, "finalists", event.finalists);
    event_overview_free(&event);
    return document;
}

/* Standings, with a Swiss's rounds, a gate's progress or a ladder's matches */

static void add_labels(cJSON *document, const Standings *standings, bool is_history) {
    cJSON *rating = cJSON_GetObjectItemCaseSensitive(document, "ratings")->child;
    FOR_EACH (const Standing, row, &standings->rows) {
        char *label = name_with_version(row->name, is_history ? row->version : NULL);
        json_add_string(rating, "bot", label);
        rating = rating->next;
        free(label);
    }
}

static void add_crosstable(cJSON *document, const Standings *standings) {
    cJSON *table = cJSON_AddArrayToObject(document, "crosstable");
    int count = LESSER(standings->rows.count, MOST_IN_CROSSTABLE), wins[MOST_IN_CROSSTABLE];
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++)
            wins[j] = standings_wins(standings, standings->rows.items[i].number,
                                     standings->rows.items[j].number);
        cJSON_AddItemToArray(table, cJSON_CreateIntArray(wins, count));
    }
}

/* Who scores the whole match without playing it, or NULL. */
static const char *bye_for(const Tournament *tournament, const Match *match) {
    for (int side = 0; side < 2; side++)
        if (match_is_bye_for(tournament, match, side) &&
            !tournament->entrants.items[match->players[side]].disqualified)
            return tournament->entrants.items[match->players[side]].name;
    return NULL;
}

static void add_rounds(cJSON *document, const Leaderboard *leaderboard) {
    const Tournament *tournament = &leaderboard->tournament;
    const Entrant *entrants = tournament->entrants.items;
    cJSON *rounds = cJSON_AddArrayToObject(document, "rounds");
    FOR_EACH (const Match, match, &leaderboard->draws) {
        cJSON *row = json_append_object(rounds);
        cJSON_AddNumberToObject(row, "round", match->round);
        json_add_string(row, "bot", entrants[match->players[0]].name);
        json_add_string(row, "opponent",
                        match->players[1] == NOBODY ? NULL : entrants[match->players[1]].name);
        cJSON_AddNumberToObject(row, "wins", match->wins[0]);
        cJSON_AddNumberToObject(row, "losses", match->wins[1]);
        cJSON_AddNumberToObject(row, "games", match->games);
        cJSON_AddBoolToObject(row, "finished", match_games_left(tournament, match) == 0);
        json_add_string(row, "bye_for", bye_for(tournament, match));
    }
}

static cJSON *llr_path(const Gate *gate) {
    cJSON *path = cJSON_CreateArray();
    PairCounts counts = {0};
    int stride = gate->counted / (MOST_PATH_POINTS - 2) + 1;
    for (int counted = 0; counted <= gate->counted; counted++) {
        const GatePair *pair = counted > 0 ? &gate->pairs.items[counted - 1] : NULL;
        if (pair && gate_pair_is_evidence(pair))
            pair_counts_add(&counts,
                            pair->games[SEAT_FIRST].new_won + pair->games[SEAT_SECOND].new_won);
        if (counted % stride == 0 || counted == gate->counted)
            cJSON_AddItemToArray(
                path,
                cJSON_CreateDoubleArray(
                    (double[]){counted, json_round(sprt_llr(&gate->rules.sprt, counts), 3)}, 2));
    }
    return path;
}

static void describe_gate(cJSON *object, const Gate *gate) {
    char *new = version_label(gate->tournament, VERSION_NEW),
         *old = version_label(gate->tournament, VERSION_OLD);
    Text sentence = {0};
    if (gate->ending == GATE_OPEN)
        text_format(&sentence, "%s against %s has no verdict yet.", new, old);
    else
        gate_add_sentence(gate, new, old, &sentence, (Output){.hints = hints});
    json_add_string(object, "new", new);
    json_add_string(object, "old", old);
    json_add_string(object, "verdict",
                    gate->ending == GATE_OPEN ? NULL : verdict_name(gate_verdict(gate)));
    json_add_string(object, "sentence", sentence.bytes);
    gate_add_figures_json(gate, object);
    cJSON_AddItemToObject(object, "path", llr_path(gate));
    text_free(&sentence);
    free(new);
    free(old);
}

static void add_gate(cJSON *document, Store *store, Tournament *tournament, Error *error) {
    GateRules rules = {0};
    tournament_generate_openings(tournament);
    if (!gates_load_rules(store, tournament->id, &rules, error))
        return;
    Gate gate = gate_begin(tournament, rules);
    if (gates_load_games(store, &gate, error) && gates_load_ending(store, &gate, error))
        describe_gate(cJSON_AddObjectToObject(document, "gate"), &gate);
    gate_free(&gate);
}

static void add_ladder(cJSON *document, Store *store, const Leaderboard *ladder, Error *error) {
    int64_t id = ladder->tournament.id;
    cJSON *object = cJSON_AddObjectToObject(document, "ladder");
    ChallengeFilter latest = {id, CHALLENGES_PLAYED, .limit = LATEST_MATCHES};
    cJSON_AddItemToObject(object, "matches", ladder_matches_json(store, latest, error));
    cJSON *lines = cJSON_AddArrayToObject(object, "points");
    for (int i = 0; i < LESSER(ladder->standings.rows.count, PLOTTED_TEAMS) && !error->kind; i++) {
        const Standing *row = &ladder->standings.rows.items[i];
        cJSON *line = json_append_object(lines);
        json_add_string(line, "bot", row->name);
        cJSON_AddItemToObject(line, "path", ladder_points_json(store, id, row->number, error));
    }
}

static cJSON *describe_standings(Store *store, Leaderboard *leaderboard, const char *revision,
                                 Error *error) {
    Tournament *tournament = &leaderboard->tournament;
    cJSON *document = standings_json(leaderboard);
    json_add_string(document, "revision", revision);
    add_labels(document, &leaderboard->standings, tournament->id == 0);
    add_crosstable(document, &leaderboard->standings);
    if (tournament->id && tournament_has_rounds(tournament))
        add_rounds(document, leaderboard);
    if (leaderboard->bracket.rounds) {
        int held = bracket_held_round(tournament, &leaderboard->bracket);
        json_add_real(document, "held_round", held > 0, held, 0);
    }
    if (tournament->purpose == PURPOSE_GATE)
        add_gate(document, store, tournament, error);
    if (leaderboard->standings.ranking == RANK_AS_LADDER)
        add_ladder(document, store, leaderboard, error);
    if (leaderboard->standings.ranking == RANK_AS_LEAGUE) {
        ChallengeFilter latest = {tournament->id, CHALLENGES_PLAYED, .limit = LATEST_MATCHES};
        cJSON_AddItemToObject(cJSON_AddObjectToObject(document, "league"), "matches",
                              ladder_matches_json(store, latest, error));
    }
    return document;
}

cJSON *document_standings(Publisher from, int64_t tournament, Error *error) {
    Store *store = from.store;
    if (from.count && from.count->revision) {
        if (!leaderboard_update_points(store, &from.count->leaderboard, error))
            return NULL;
        return describe_standings(store, &from.count->leaderboard, from.count->revision, error);
    }
    /* Read first, so that the standings are never older than they claim. */
    char *revision = statistics_revision(store);
    Leaderboard leaderboard;
    cJSON *document = NULL;
    if (tournament ? leaderboard_of_tournament(store, tournament, &leaderboard, error)
                   : leaderboard_of_history(store, &leaderboard, error))
        document = describe_standings(store, &leaderboard, revision, error);
    if (from.count && leaderboard.standings.ranking == RANK_AS_LADDER) {
        *from.count = (LadderCount){leaderboard, revision};
        return document;
    }
    leaderboard_free(&leaderboard);
    free(revision);
    return document;
}

void ladder_count_free(LadderCount *count) {
    leaderboard_free(&count->leaderboard);
    free(count->revision);
    *count = (LadderCount){0};
}

/* Bots */

/* Takes over the key. */
static void add_score(cJSON *rows, cJSON *key, WinsAndLosses score) {
    cJSON *row = cJSON_CreateArray();
    cJSON_AddItemToArray(row, key);
    cJSON_AddItemToArray(row, cJSON_CreateNumber(score.wins));
    cJSON_AddItemToArray(row, cJSON_CreateNumber(score.losses));
    cJSON_AddItemToArray(rows, row);
}

static void add_wins_and_losses(cJSON *object, WinsAndLosses score) {
    cJSON_AddNumberToObject(object, "wins", score.wins);
    cJSON_AddNumberToObject(object, "losses", score.losses);
}

static bool has_games(WinsAndLosses score) {
    return score.wins + score.losses > 0;
}

static void add_scores(cJSON *document, const BotProfile *profile) {
    cJSON *opponents = cJSON_AddArrayToObject(document, "opponents"),
          *sizes = cJSON_AddArrayToObject(document, "sizes");
    cJSON *seats = cJSON_AddArrayToObject(document, "seats"),
          *endings = cJSON_AddArrayToObject(document, "endings");
    for (int i = 0; i < profile->opponents.scores.count; i++)
        add_score(opponents, cJSON_CreateString(profile->opponents.names.list.items[i]),
                  profile->opponents.scores.items[i]);
    for (int size = MIN_SIZE; size <= MAX_SIZE; size++)
        if (has_games(profile->sizes[size]))
            add_score(sizes, cJSON_CreateNumber(size), profile->sizes[size]);
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        add_score(seats, cJSON_CreateString(seat_name(seat)), profile->seats[seat]);
    for (Reason reason = 0; reason < REASON_COUNT; reason++)
        if (has_games(profile->endings[reason]))
            add_score(endings, cJSON_CreateString(reason_name(reason)), profile->endings[reason]);
}

static cJSON *add_reply_totals(cJSON *object, const ReplyTotals *totals) {
    cJSON *replies = cJSON_AddObjectToObject(object, "replies");
    cJSON_AddNumberToObject(replies, "count", (double)totals->count);
    cJSON_AddNumberToObject(replies, "timeouts", totals->timeouts);
    json_add_real(replies, "mean_ms", totals->count > 0,
                  (double)totals->total / 1000 / (double)GREATER(totals->count, 1), 3);
    json_add_real(replies, "max_ms", totals->count > 0, (double)totals->slowest / 1000, 3);
    return replies;
}

static void add_replies(cJSON *document, const BotProfile *profile) {
    cJSON *replies = add_reply_totals(document, &profile->replies);
    cJSON_AddNumberToObject(replies, "limit_ms", profile->limit_ms);
    cJSON *slowest = cJSON_AddArrayToObject(replies, "slowest");
    for (int step = 0; step < REPLY_STEPS; step++)
        cJSON_AddItemToArray(slowest,
                             cJSON_CreateDoubleArray(
                                 (double[]){REPLY_SHARES[step], profile->games_by_step[step]}, 2));
}

static cJSON *version_name(const char *version) {
    return *version ? cJSON_CreateString(version) : cJSON_CreateNull();
}

static void add_version(cJSON *versions, const VersionProfile *version) {
    cJSON *object = json_append_object(versions);
    cJSON_AddItemToObject(object, "version", version_name(version->version));
    json_add_string(object, "bot", version->bot);
    add_wins_and_losses(object, version->all);
    cJSON_AddNumberToObject(object, "faults", version->faults);
    cJSON_AddNumberToObject(object, "by_withdrawal", version->by_withdrawal);
    json_add_real(object, "elo", version->rating.rated, version->rating.elo, 3);
    json_add_real(object, "error", version->rating.rated, version->rating.error, 3);
    add_reply_totals(object, &version->replies);
    cJSON *against = cJSON_AddArrayToObject(object, "against");
    for (int i = 0; i < version->siblings.scores.count; i++)
        add_score(against, version_name(version->siblings.names.list.items[i]),
                  version->siblings.scores.items[i]);
}

cJSON *document_bot(Publisher from, int64_t tournament, const char *name, PlayerFilter player,
                    Error *error) {
    BotProfile profile;
    statistics_profile(from.store, tournament, player, &profile, error);
    cJSON *document = cJSON_CreateObject();
    json_add_string(document, "bot", name);
    json_add_string(document, "name", profile.name ? profile.name : name);
    add_wins_and_losses(document, profile.all);
    add_scores(document, &profile);
    add_wins_and_losses(cJSON_AddObjectToObject(document, "by_withdrawal"), profile.by_withdrawal);
    add_replies(document, &profile);
    cJSON *versions = cJSON_AddArrayToObject(document, "versions");
    FOR_EACH (const VersionProfile, version, &profile.versions)
        add_version(versions, version);
    bot_profile_free(&profile);
    return document;
}

void document_append_row(void *array, cJSON *row) {
    cJSON *copy = json_append_object(array);
    /* The row's keys are SQLite's, and do not last. */
    for (const cJSON *item = row->child; item; item = item->next)
        cJSON_AddItemToObject(copy, item->string, cJSON_Duplicate(item, false));
}

cJSON *document_career(Publisher from, int64_t tournament, const char *name, Error *error) {
    cJSON *document = cJSON_CreateObject();
    json_add_string(document, "name", name);
    history_list_career(from.store, name, tournament, document_append_row,
                        cJSON_AddArrayToObject(document, "tournaments"), error);
    return document;
}

/* Games */

/* An error page can hold passwords, source code and the bot's address, and no rule can tell which
 * words those are, so a reply is published whole or not at all. The sentence in `detail` is the
 * referee's own, and quotes nothing but a rejected move's square. */
static cJSON *evidence_json(const Evidence *evidence, bool shows_reply) {
    if (!evidence->request)
        return cJSON_CreateNull();
    Text reply = {0};
    if (shows_reply)
        unicode_escape(&reply, text_string(&evidence->reply), evidence->reply.length);
    else
        text_add(&reply, "[hidden]");
    cJSON *object = game_evidence_json(evidence, text_string(&reply));
    text_free(&reply);
    return object;
}

static void add_player(cJSON *document, Store *store, const StoredGame *game, Seat seat) {
    static const char *const KEYS[SEATS][3] = {{"first", "first_bot", "first_start"},
                                               {"second", "second_bot", "second_start"}};
    const GameRecord *record = &game->record;
    int number = record->fixture.players[seat];
    char *label = statistics_label(store, game->tournament.id, number, record->versions[seat]);
    json_add_string(document, KEYS[seat][0], game->tournament.entrants.items[number].name);
    json_add_string(document, KEYS[seat][1], label);
    json_add_string(document, KEYS[seat][2], square_name(record->opening.starts[seat]).text);
    free(label);
}

cJSON *document_game(Publisher from, const StoredGame *game) {
    const GameRecord *record = &game->record;
    Text moves = {0};
    record_write_moves(record, &moves);
    double reply_ms[MAX_PLIES];
    for (int i = 0; i < record->plies; i++)
        reply_ms[i] = record->reply_micros[i] / 1000.0;
    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "id", (double)record->id);
    json_add_string(document, "tournament", game->tournament.name);
    cJSON_AddNumberToObject(document, "round", record->fixture.round);
    add_player(document, from.store, game, SEAT_FIRST);
    add_player(document, from.store, game, SEAT_SECOND);
    cJSON_AddNumberToObject(document, "size", record->opening.size);
    json_add_string(document, "winner_seat", seat_name(record->winner));
    json_add_string(document, "reason", reason_name(record->reason));
    cJSON_AddBoolToObject(document, "by_withdrawal", record->by_withdrawal);
    json_add_string(document, "detail", record->detail);
    cJSON_AddNumberToObject(document, "plies", record->plies);
    cJSON_AddNumberToObject(document, "given", record->given);
    json_add_string(document, "moves", text_string(&moves));
    cJSON_AddItemToObject(document, "reply_ms", cJSON_CreateDoubleArray(reply_ms, record->plies));
    cJSON_AddNumberToObject(document, "timeout_ms", game->tournament.timeout_ms);
    json_add_string(document, "ended_at", clock_iso(record->ended_at).text);
    cJSON_AddItemToObject(document, "evidence",
                          evidence_json(&record->evidence, from.shows_replies));
    cJSON_AddBoolToObject(document, "void", record->is_void);
    text_free(&moves);
    return document;
}

cJSON *document_notes(Publisher from, StoredGame *game, const bool seats[SEATS], Error *error) {
    const GameRecord *record = &game->record;
    games_load_notes(from.store, &game->record, error);
    cJSON *document = cJSON_CreateObject(), *infos = cJSON_AddArrayToObject(document, "info");
    for (int ply = 0; record->infos && ply < record->plies; ply++)
        cJSON_AddItemToArray(infos, seats[ply % SEATS] ? notes_info_json(record, ply)
                                                       : cJSON_CreateNull());
    cJSON *logs = cJSON_AddObjectToObject(document, "logs");
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        cJSON_AddItemToObject(logs, seat_name(seat),
                              seats[seat] ? notes_log_json(&record->logs[seat])
                                          : cJSON_CreateNull());
    return document;
}

cJSON *document_whole_game(Publisher from, const StoredGame *game) {
    cJSON *document = document_game(from, game);
    Analysis analysis;
    cJSON_AddItemToObject(document, "analysis",
                          analyses_find(from.store, &game->record, NULL, &analysis)
                              ? analysis_json(&analysis, &game->record)
                              : cJSON_CreateNull());
    return document;
}

cJSON *document_games(Publisher from, GameFilter filter, Error *error) {
    int limit = filter.limit++; /* one more, to learn whether there is another page */
    GameIds ids = {0};
    int64_t total = 0;
    history_find_games(from.store, &filter, &ids, &total, error);
    bool has_more = ids.count > limit;
    cJSON *document = cJSON_CreateObject();
    cJSON_AddNumberToObject(document, "total", (double)total);
    json_add_real(document, "next", has_more, has_more ? (double)ids.items[limit - 1] : 0, 0);
    cJSON *games = cJSON_AddArrayToObject(document, "games");
    StoredGame game = {0};
    for (int i = 0; i < LESSER(ids.count, limit) && !error->kind; i++)
        if (games_load_another(from.store, ids.items[i], &game, error))
            cJSON_AddItemToArray(games, document_game(from, &game));
    stored_game_free(&game);
    free(ids.items);
    return document;
}

cJSON *document_matches(Publisher from, ChallengeFilter filter, Error *error) {
    int limit = filter.limit++; /* one more, to learn whether there is another page */
    cJSON *document = cJSON_CreateObject();
    cJSON *matches = ladder_matches_json(from.store, filter, error);
    bool has_more = cJSON_GetArraySize(matches) > limit;
    cJSON_DeleteItemFromArray(matches, limit);
    cJSON_AddItemToObject(document, "matches", matches);
    json_add_real(document, "next", has_more,
                  (double)json_integer(cJSON_GetArrayItem(matches, limit - 1), "id"), 0);
    return document;
}
