/*
 * Nothing here reads more than a few hundred games. Triggers keep three tables of running totals:
 * game_counts for a tournament, entrant_totals for an entrant, and seat_totals for each kind of
 * game that an entrant has had (by opponent, seat, size, ending and so on). A row whose games have
 * all been voided stays, with a count of 0.
 */
#include "db/statistics.h"

#include "db/sql.h"
#include "referee/formats/forecast.h"

enum { GAMES_THAT_SET_THE_PACE = 500, LONGEST_PAUSE_MS = 300000 };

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
        "SELECT printf('%d.%d.%d.%d.%d.%d.%s', (SELECT max(id) FROM games), "
        "(SELECT max(id) FROM matches), (SELECT max(id) FROM actions), total(id), "
        "total(finished_ms % 1000003), "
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
    while (sql_row(store, query))
        if (store_tournament_is_running(store, sql_int64(query, 0)))
            text_format(&text, " %s", sql_string(query, 0));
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

/* Seconds a game, over the latest games back to any long pause. Negative if there are too few. */
static double recent_pace(Store *store, int64_t tournament) {
    Query *query = sql_query(store,
                             "SELECT ended_ms FROM games INDEXED BY games_by_tournament "
                             "WHERE tournament = ? AND voided_by IS NULL ORDER BY id DESC LIMIT ?",
                             WITH(INTEGER(tournament), INTEGER(GAMES_THAT_SET_THE_PACE)));
    int64_t newest = 0, oldest = 0;
    int seen = 0;
    for (; sql_row(store, query); seen++) {
        if (seen > 1 && oldest - sql_int64(query, 0) > LONGEST_PAUSE_MS)
            break;
        oldest = sql_int64(query, 0);
        newest = seen ? newest : oldest;
    }
    sql_done(query);
    return seen < 2 ? -1 : (double)GREATER(newest - oldest, 0) / 1000 / (seen - 1);
}

static double seconds_left(Store *store, int64_t tournament, const TournamentSummary *summary) {
    double pace = recent_pace(store, tournament);
    if (pace < 0)
        return -1;
    /* Only in a round-robin is it known how many games each entrant has left. */
    LIST(Workload) entrants = {0};
    Query *query = sql_query(store,
                             "SELECT games, 2 * planned_games / ?2 - games, game_us "
                             "FROM tournaments t JOIN entrant_totals ON tournament = t.id "
                             "WHERE t.id = ?1 AND kind = 'round-robin'",
                             WITH(INTEGER(tournament), INTEGER(summary->entrants)));
    while (sql_row(store, query))
        LIST_PUSH(&entrants, (Workload){.games = sql_int(query, 0),
                                        .games_left = sql_int(query, 1),
                                        .seconds = (double)sql_int64(query, 2) / SECONDS(1)});
    /* The time elapsed is counted at the recent pace, which leaves pauses out. */
    Workload all = {.games = summary->games,
                    .games_left = summary->planned_games - summary->games,
                    .seconds = pace * summary->games};
    double seconds = forecast_seconds_left(entrants.items, entrants.count, all);
    free(entrants.items);
    return seconds;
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
        summary.seconds_left = summary.is_running ? seconds_left(store, id, &summary) : -1;
        visit(context, &summary);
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

/* Adds one row of the query in statistics_profile(). False if `kings` cannot have written it. */
static bool add_to_profile(BotProfile *profile, Query *row) {
    int seat = sql_int(row, 1) != 0, size = sql_int(row, 2), step = sql_int(row, 5);
    int games = sql_int(row, 6);
    Reason reason;
    if (size < MIN_SIZE || size > MAX_SIZE || step >= REPLY_STEPS ||
        !reason_parse(sql_string(row, 3), &reason))
        return false;
    int opponent = names_add(&profile->opponents, sql_string(row, 0));
    if (opponent == profile->against.count)
        LIST_PUSH(&profile->against, (WinsAndLosses){0});
    WinsAndLosses *scores[] = {&profile->all, &profile->sizes[size], &profile->seats[seat],
                               &profile->endings[reason], &profile->against.items[opponent]};
    for (size_t i = 0; i < COUNT_OF(scores); i++)
        *(sql_int(row, 4) ? &scores[i]->wins : &scores[i]->losses) += games;
    if (step >= 0)
        profile->games_by_step[step] += games;
    profile->replies += sql_int64(row, 7);
    profile->total += sql_int64(row, 8);
    profile->slowest = GREATER(profile->slowest, sql_int64(row, 9));
    return true;
}

bool statistics_profile(Store *store, int64_t tournament, PlayerFilter player, BotProfile *profile,
                        Error *error) {
    *profile = (BotProfile){
        .name =
            query_string(store, "SELECT name FROM bots WHERE id = ?", WITH(INTEGER(player.bot))),
        .limit_ms = (int)sql_integer(store, "SELECT timeout_ms FROM tournaments WHERE id = ?",
                                     WITH(INTEGER(tournament)))};
    /* In all history, a version's games against itself are left out, as in the standings. */
    Query *query = sql_query(
        store,
        "SELECT iif(?1, (SELECT name FROM entrants WHERE (tournament, number) = (t.id, opponent)), "
        "(SELECT name FROM bots WHERE id = o.bot) || coalesce('@' || nullif(opponent_version, ''), "
        "'')), "
        "seat, size, reason, won, step, games, replies, total_us, slowest_us, last_game, "
        "timeout_ms "
        "FROM entrants e CROSS JOIN tournaments t ON t.id = e.tournament "
        "CROSS JOIN seat_totals s ON (s.tournament, entrant) = (t.id, e.number) "
        "CROSS JOIN main.entrants o ON (o.tournament, o.number) = (t.id, opponent) "
        "WHERE e.bot = ?2 AND (?3 IS NULL OR fold(e.name) = fold(?3)) AND NOT casual "
        "AND NOT e.disqualified AND NOT o.disqualified "
        "AND ?1 IN (0, t.id) AND games AND s.version = coalesce(?4, s.version) "
        "AND (?1 OR (o.bot, opponent_version) <> (e.bot, s.version))",
        WITH(INTEGER(tournament), INTEGER(player.bot), STRING(player.entrant),
             STRING(player.version)));
    for (int64_t last_game = 0; sql_row(store, query);) {
        if (!add_to_profile(profile, query))
            sql_fail_damaged(store, "a game cannot be read");
        if (sql_int64(query, 10) > last_game) {
            last_game = sql_int64(query, 10);
            profile->limit_ms = sql_int(query, 11);
        }
    }
    return sql_check(store, error);
}

void bot_profile_free(BotProfile *profile) {
    free(profile->name);
    names_free(&profile->opponents);
    free(profile->against.items);
}
