/*
 * The statistics come from totals, and not from the games. Triggers keep three tables of running
 * totals: game_counts for a tournament, entrant_totals for an entrant, and seat_totals for each
 * kind of game that an entrant has had (by opponent, seat, size, ending and so on). A row whose
 * games have all been voided stays, with a count of 0.
 */
#include "db/statistics.h"

#include "db/bulletins.h"
#include "db/sql.h"

/* The view _seats has the same steps. */
const double REPLY_SHARES[REPLY_STEPS] = {0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 0.6, 1};

bool statistics_use_public_names(Store *store, Error *error) {
    /* A temporary view hides the table of its name from every query on this connection. */
    sql_script(store,
               "CREATE TEMP VIEW entrants AS SELECT * FROM _public_entrants; "
               "CREATE TEMP VIEW bots AS SELECT * FROM _public_bots; "
               "CREATE TEMP VIEW tournaments AS SELECT * FROM main.tournaments WHERE NOT hidden; "
               "PRAGMA query_only = ON");
    return sql_check(store, error);
}

/* A copy of the first column of the first row, or NULL. */
static char *query_string(Store *store, const char *sql, const SqlValue *values) {
    Query *query = sql_query(store, sql, values);
    char *string = sql_row(store, query) ? string_copy(sql_string(query, 0)) : NULL;
    sql_done(query);
    return string;
}

char *statistics_revision(Store *store) {
    return query_string(
        store,
        "SELECT printf('%d.%d.%d.%d.%d.%d.%d.%d.%s', (SELECT max(id) FROM games), "
        "(SELECT max(rowid) FROM analyses), "
        "(SELECT max(id) FROM matches), (SELECT max(id) FROM actions), total(id), "
        "total(finished_ms % 1000003), "
        "total((SELECT id FROM gates WHERE tournament = id AND ending NOT "
        "NULL)), "
        "total((SELECT max(pair) + 1 FROM challenges WHERE tournament = id)), "
        "(SELECT printf('%d.%d', count(*), total(state = 'queued')) FROM challenges "
        "INDEXED BY open_challenges WHERE state IN ('queued', 'playing'))) "
        "FROM tournaments WHERE NOT casual",
        NULL);
}

char *statistics_fingerprint(Store *store, Error *error) {
    Text text = {0};
    text_format(&text, "%lld", (long long)sql_integer(store, "PRAGMA data_version", NULL));
    Query *query = sql_query(
        store, "SELECT id FROM tournaments WHERE NOT casual AND finished_ms IS NULL", NULL);
    while (sql_row(store, query)) {
        if (!store_tournament_is_running(store, sql_int64(query, 0)))
            continue;
        Bulletin bulletin;
        bulletins_read(store, sql_int64(query, 0), &bulletin);
        text_format(&text, " %s:%d:%d:%d", sql_string(query, 0), bulletin.wait.kind,
                    bulletin.wait.count, bulletin.seconds_left >= 0);
        free(bulletin.games.items);
    }
    sql_check(store, error);
    return text_take(&text);
}

/* Tournaments */

int64_t statistics_find_tournament(Store *store, const char *name, Error *error) {
    int64_t id = sql_integer(
        store, "SELECT max(id) FROM tournaments WHERE NOT casual AND name = coalesce(?, name)",
        WITH(STRING(name)));
    sql_check(store, error);
    return id;
}

bool statistics_exceed(Store *store, int64_t tournament, int games, int entrants) {
    return sql_integer(
        store,
        "SELECT total(games) > 2 * ?2 OR count(DISTINCT bot) > ?3 FROM main.entrants e "
        "LEFT JOIN entrant_totals s ON (s.tournament, entrant) = (e.tournament, number) "
        "WHERE ?1 IN (0, e.tournament)",
        WITH(INTEGER(tournament), INTEGER(games), INTEGER(entrants)));
}

static void add_bulletin(Store *store, int64_t tournament, TournamentSummary *summary) {
    Bulletin bulletin;
    bulletins_read(store, tournament, &bulletin);
    summary->seconds_left = bulletin.seconds_left;
    summary->wait = bulletin.wait;
    for (int i = 0; i < LESSER(bulletin.wait.count, MAX_AWAITED); i++)
        LIST_PUSH(&summary->awaited,
                  query_string(store,
                               "SELECT name FROM entrants WHERE tournament = ? AND number = ?",
                               WITH(INTEGER(tournament), INTEGER(bulletin.wait.who[i]))));
    free(bulletin.games.items);
}

bool statistics_list_tournaments(Store *store, int64_t tournament, TournamentVisitor *visit,
                                 void *context, Error *error) {
    Query *query = sql_query(
        store,
        "SELECT id, name, kind, (SELECT count(*) FROM main.entrants WHERE tournament = t.id), "
        "(SELECT sum(games) FROM game_counts WHERE tournament = t.id), planned_games, timeout_ms, "
        "created_ms, finished_ms FROM tournaments t WHERE NOT casual AND ? IN (0, id) "
        "ORDER BY id DESC",
        WITH(INTEGER(tournament)));
    while (sql_row(store, query)) {
        int64_t id = sql_int64(query, 0);
        TournamentSummary summary = {.name = sql_string(query, 1),
                                     .kind = sql_string(query, 2),
                                     .entrants = sql_int(query, 3),
                                     .games = sql_int(query, 4),
                                     .planned_games = sql_int(query, 5),
                                     .timeout_ms = sql_int(query, 6),
                                     .started_at = MILLISECONDS(sql_int64(query, 7)),
                                     .finished_at = MILLISECONDS(sql_int64(query, 8))};
        summary.is_running = !summary.finished_at && store_tournament_is_running(store, id);
        summary.seconds_left = -1;
        if (summary.is_running)
            add_bulletin(store, id, &summary);
        visit(context, &summary);
        strings_free(&summary.awaited);
    }
    return sql_check(store, error);
}

/* Bots */

bool statistics_has_player(Store *store, PlayerFilter player) {
    return sql_integer(store,
                       "SELECT 1 FROM main.entrants e JOIN tournaments t ON t.id = e.tournament "
                       "WHERE bot = ?1 AND NOT casual AND (coalesce(?2, '') = '' OR EXISTS ("
                       "SELECT 1 FROM seat_totals s WHERE (s.tournament, entrant, s.version) = "
                       "(t.id, number, ?2)))",
                       WITH(INTEGER(player.bot), STRING(player.version)));
}

char *statistics_label(Store *store, int64_t tournament, int entrant, const char *version) {
    return query_string(store,
                        "SELECT b.name || coalesce('@' || ?, '') FROM main.entrants "
                        "JOIN bots b ON b.id = bot WHERE tournament = ? AND number = ?",
                        WITH(STRING(version), INTEGER(tournament), INTEGER(entrant)));
}

/* A row for each kind of game that any version or entrant of bot ?2 has had. In all history, a
 * version's games against itself are left out, as in the standings. The totals do not tell a
 * withdrawal from other absence, so for those rows alone the games are looked up. */
static const char PROFILE_ROWS[] =
    "SELECT (?3 IS NULL OR fold(e.name) = fold(?3)) AND s.version = coalesce(?4, s.version), "
    "s.version, iif(?1, e.name, NULL), iif(o.bot = e.bot, opponent_version, NULL), "
    "iif(?1, (SELECT name FROM entrants WHERE (tournament, number) = (t.id, opponent)), "
    "(SELECT name FROM bots WHERE id = o.bot) || coalesce('@' || nullif(opponent_version, ''), "
    "'')), "
    "seat, size, reason, won, step, games, replies, total_us, slowest_us, last_game, timeout_ms, "
    "iif(reason = 'absent', (SELECT count(*) FROM games g INDEXED BY games_by_play "
    "WHERE g.tournament = t.id AND first = iif(seat, opponent, entrant) "
    "AND second = iif(seat, entrant, opponent) AND g.size = s.size AND voided_by IS NULL "
    "AND g.reason = 'absent' AND (winner_seat = seat) = won AND by_withdrawal "
    "AND coalesce(iif(seat, second_version, first_version), '') = s.version "
    "AND coalesce(iif(seat, first_version, second_version), '') = opponent_version), 0) "
    "FROM entrants e CROSS JOIN tournaments t ON t.id = e.tournament "
    "CROSS JOIN seat_totals s ON (s.tournament, entrant) = (t.id, e.number) "
    "CROSS JOIN main.entrants o ON (o.tournament, o.number) = (t.id, opponent) "
    "WHERE e.bot = ?2 AND NOT casual AND NOT e.disqualified AND NOT o.disqualified "
    "AND ?1 IN (0, t.id) AND games AND (?1 OR (o.bot, opponent_version) <> (e.bot, s.version))";

/* One of those rows. Its strings last until the next. */
typedef struct {
    bool is_chosen; /* it is of the version or the entrant that was asked for */
    const char *version, *entrant, *sibling, *opponent;
    int seat, size, step, games, by_withdrawal, limit_ms;
    Reason reason;
    bool won;
    ReplyTotals replies;
    int64_t last_game;
} ProfileRow;

/* False if `kings` cannot have written it. */
static bool read_profile_row(Query *query, ProfileRow *row) {
    *row = (ProfileRow){.is_chosen = sql_int(query, 0),
                        .version = sql_string(query, 1),
                        .entrant = sql_string(query, 2),
                        .sibling = sql_string(query, 3),
                        .opponent = sql_string(query, 4),
                        .seat = sql_int(query, 5) != 0,
                        .size = sql_int(query, 6),
                        .won = sql_int(query, 8),
                        .step = sql_int(query, 9),
                        .games = sql_int(query, 10),
                        .replies = {.count = sql_int64(query, 11),
                                    .total = sql_int64(query, 12),
                                    .slowest = sql_int64(query, 13)},
                        .last_game = sql_int64(query, 14),
                        .limit_ms = sql_int(query, 15),
                        .by_withdrawal = sql_int(query, 16)};
    if (row->size < MIN_SIZE || row->size > MAX_SIZE || row->step >= REPLY_STEPS ||
        !reason_parse(sql_string(query, 7), &row->reason))
        return false;
    if (row->reason == REASON_TIMEOUT && !row->won) {
        row->replies.timeouts = row->games;
        row->replies.count += row->games;
        row->replies.total += row->games * MILLISECONDS(row->limit_ms);
        row->replies.slowest = GREATER(row->replies.slowest, MILLISECONDS(row->limit_ms));
        row->step = REPLY_STEPS - 1;
    }
    return true;
}

static void add_games(WinsAndLosses *score, bool won, int games) {
    *(won ? &score->wins : &score->losses) += games;
}

static WinsAndLosses *score_named(NamedScores *scores, const char *name) {
    int index = names_add(&scores->names, name);
    if (index == scores->scores.count)
        LIST_PUSH(&scores->scores, (WinsAndLosses){0});
    return &scores->scores.items[index];
}

static void named_scores_free(NamedScores *scores) {
    names_free(&scores->names);
    free(scores->scores.items);
}

static void add_replies(ReplyTotals *totals, ReplyTotals more) {
    totals->count += more.count;
    totals->timeouts += more.timeouts;
    totals->total += more.total;
    totals->slowest = GREATER(totals->slowest, more.slowest);
}

static void add_to_profile(BotProfile *profile, const ProfileRow *row) {
    WinsAndLosses *scores[] = {&profile->all, &profile->sizes[row->size],
                               &profile->seats[row->seat], &profile->endings[row->reason],
                               score_named(&profile->opponents, row->opponent)};
    for (size_t i = 0; i < COUNT_OF(scores); i++)
        add_games(scores[i], row->won, row->games);
    add_games(&profile->by_withdrawal, row->won, row->by_withdrawal);
    if (row->step >= 0)
        profile->games_by_step[row->step] += row->games;
    add_replies(&profile->replies, row->replies);
}

/* `known` numbers the profile's versions. */
static void add_to_version(BotProfile *profile, Names *known, const ProfileRow *row) {
    int index = names_add(known, row->version);
    if (index == profile->versions.count) {
        char *bot = row->entrant
                        ? string_copy(row->entrant)
                        : name_with_version(profile->name, *row->version ? row->version : NULL);
        LIST_PUSH(&profile->versions, (VersionProfile){string_copy(row->version), bot});
    }
    VersionProfile *version = &profile->versions.items[index];
    add_games(&version->all, row->won, row->games);
    add_replies(&version->replies, row->replies);
    if (!row->won && reason_is_fault(row->reason)) {
        version->faults += row->games;
        version->by_withdrawal += row->by_withdrawal;
    }
    if (row->sibling && !string_equals(row->sibling, row->version))
        add_games(score_named(&version->siblings, row->sibling), row->won, row->games);
    if (row->reason != REASON_ABSENT)
        version->last_game = GREATER(version->last_game, row->last_game);
}

static void version_profile_free(VersionProfile *version) {
    free(version->version);
    free(version->bot);
    named_scores_free(&version->siblings);
}

static int latest_first(const void *left, const void *right) {
    const VersionProfile *a = left, *b = right;
    return COMPARE(b->last_game, a->last_game);
}

/* Nobody is asked for a version in a forfeited game, so forfeits alone do not make one. */
static void keep_latest_versions(BotProfile *profile) {
    VersionProfile *versions = profile->versions.items;
    int *count = &profile->versions.count;
    memory_sort(versions, *count, sizeof *versions, latest_first);
    while (*count > MOST_VERSIONS_COMPARED || (*count > 0 && !versions[*count - 1].last_game))
        version_profile_free(&versions[--*count]);
}

/* Of a league's latest version with that label. */
static Rating stored_rating(Store *store, int64_t tournament, int64_t bot, const char *label) {
    Query *query = sql_query(
        store,
        "SELECT v.elo NOT NULL, v.elo, v.error FROM main.entrants e CROSS JOIN versions v "
        "ON (v.tournament, entrant) = (e.tournament, e.number) "
        "WHERE e.tournament = ? AND bot = ? AND coalesce(label, '') = ? ORDER BY v.number DESC",
        WITH(INTEGER(tournament), INTEGER(bot), STRING(label)));
    Rating rating = {0};
    if (sql_row(store, query))
        rating = (Rating){sql_int(query, 0), sqlite3_column_double(query, 1),
                          sqlite3_column_double(query, 2)};
    sql_done(query);
    return rating;
}

bool statistics_profile(Store *store, int64_t tournament, PlayerFilter player, BotProfile *profile,
                        Error *error) {
    *profile = (BotProfile){
        .name =
            query_string(store, "SELECT name FROM bots WHERE id = ?", WITH(INTEGER(player.bot))),
        .limit_ms = (int)sql_integer(store, "SELECT timeout_ms FROM tournaments WHERE id = ?",
                                     WITH(INTEGER(tournament)))};
    Query *query = sql_query(store, PROFILE_ROWS,
                             WITH(INTEGER(tournament), INTEGER(player.bot), STRING(player.entrant),
                                  STRING(player.version)));
    Names versions = {0};
    for (int64_t last_game = 0; sql_row(store, query);) {
        ProfileRow row;
        if (!read_profile_row(query, &row)) {
            sql_fail_damaged(store, "a game cannot be read");
            continue;
        }
        add_to_version(profile, &versions, &row);
        if (!row.is_chosen)
            continue;
        add_to_profile(profile, &row);
        if (row.last_game > last_game) {
            last_game = row.last_game;
            profile->limit_ms = row.limit_ms;
        }
    }
    names_free(&versions);
    keep_latest_versions(profile);
    FOR_EACH (VersionProfile, version, &profile->versions)
        version->rating = stored_rating(store, tournament, player.bot, version->version);
    return sql_check(store, error);
}

void bot_profile_free(BotProfile *profile) {
    free(profile->name);
    named_scores_free(&profile->opponents);
    FOR_EACH (VersionProfile, version, &profile->versions)
        version_profile_free(version);
    free(profile->versions.items);
}
