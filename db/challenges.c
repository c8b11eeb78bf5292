/*
 * A page is read in two steps: an index gives the keys of the page, and then each challenge is read
 * by its key. So no query sorts or skips the challenges that are not on the page.
 */
#include "db/challenges.h"

#include "db/sql.h"
#include "referee/formats/ladder.h"

#include <assert.h>
#include <limits.h>

/* ?1 is the tournament, ?2 the limit, ?3 and ?4 the lowest and highest pair, and ?5 the team. */
static const char *const PAGES[] = {
    [CHALLENGES_ALL] = "SELECT pair FROM challenges WHERE tournament = ?1 "
                       "AND pair BETWEEN ?3 AND ?4 ORDER BY pair DESC LIMIT ?2",
    [CHALLENGES_OF_TEAM] = "SELECT pair FROM challenges INDEXED BY challenges_made "
                           "WHERE tournament = ?1 AND challenger = ?5 AND pair BETWEEN ?3 AND ?4 "
                           "UNION ALL SELECT pair FROM challenges INDEXED BY challenges_received "
                           "WHERE tournament = ?1 AND opponent = ?5 AND pair BETWEEN ?3 AND ?4 "
                           "ORDER BY pair DESC LIMIT ?2",
    [CHALLENGES_OPEN] = "SELECT pair FROM challenges INDEXED BY open_challenges "
                        "WHERE tournament = ?1 AND state IN ('queued', 'playing') "
                        "ORDER BY pair LIMIT ?2",
    [CHALLENGES_PLAYED] = "SELECT pair FROM challenges INDEXED BY challenges_by_end "
                          "WHERE tournament = ?1 AND last_game NOT NULL "
                          "ORDER BY last_game DESC LIMIT ?2",
};

static void read_challenge(Store *store, int64_t tournament, int pair, StoredChallenges *found) {
    Query *query = sql_query(
        store,
        "SELECT (SELECT name FROM _public_entrants WHERE (tournament, number) = (?1, challenger)), "
        "(SELECT name FROM _public_entrants WHERE (tournament, number) = (?1, opponent)), "
        "state, why_lapsed, accepted_ms, "
        "(SELECT id FROM games WHERE (tournament, first, second, stage, pair) = "
        "(?1, challenger, opponent, 0, ?2) AND voided_by IS NULL), "
        "(SELECT id FROM games WHERE (tournament, first, second, stage, pair) = "
        "(?1, opponent, challenger, 0, ?2) AND voided_by IS NULL), "
        "(SELECT ended_ms FROM games WHERE id = last_game), challenger_wins, "
        "round(challenger_after - challenger_before - moved), moved, challenger_after, "
        "opponent_after FROM challenges WHERE tournament = ?1 AND pair = ?2",
        WITH(INTEGER(tournament), INTEGER(pair)));
    while (sql_row(store, query))
        LIST_PUSH(
            found,
            (StoredChallenge){
                .id = pair + 1,
                .teams = {string_copy(sql_string(query, 0)), string_copy(sql_string(query, 1))},
                .state = string_copy(sql_string(query, 2)),
                .why_lapsed = string_copy(sql_string(query, 3)),
                .accepted_at = MILLISECONDS(sqlite3_column_int64(query, 4)),
                .games = {sqlite3_column_int64(query, 5), sqlite3_column_int64(query, 6)},
                .ended_at = MILLISECONDS(sqlite3_column_int64(query, 7)),
                .has_points = sqlite3_column_type(query, 10) != SQLITE_NULL,
                .wins = sql_int(query, 8),
                .bonus = sql_int(query, 9),
                .moved = sqlite3_column_double(query, 10),
                .points = {sqlite3_column_double(query, 11), sqlite3_column_double(query, 12)}});
}

bool challenges_find(Store *store, ChallengeFilter filter, StoredChallenges *found, Error *error) {
    int lowest_id = filter.id ? filter.id : 1;
    int highest_id =
        LESSER(filter.id ? filter.id : INT_MAX, filter.before ? filter.before - 1 : INT_MAX);
    /* While this statement is open, the others see the same state of the database. */
    Query *query =
        sql_query(store, PAGES[filter.choice],
                  WITH(INTEGER(filter.tournament), INTEGER(filter.limit), INTEGER(lowest_id - 1),
                       INTEGER(highest_id - 1), INTEGER(filter.team)));
    while (sql_row(store, query))
        read_challenge(store, filter.tournament, sql_int(query, 0), found);
    return sql_check(store, error);
}

int challenges_find_team(Store *store, int64_t tournament, const char *name) {
    int64_t place = sql_integer(
        store,
        "SELECT number + 1 FROM _public_entrants WHERE tournament = ? AND fold(name) = fold(?)",
        WITH(INTEGER(tournament), STRING(name)));
    return place ? (int)place - 1 : NOBODY;
}

int challenges_insert(Store *store, int64_t tournament, const int teams[2]) {
    int pair = (int)sql_integer(store, "SELECT max(pair) + 1 FROM challenges WHERE tournament = ?",
                                WITH(INTEGER(tournament)));
    sql_run(store,
            "INSERT INTO challenges (tournament, pair, challenger, opponent, accepted_ms, state) "
            "VALUES (?, ?, ?, ?, ?, 'queued')",
            WITH(INTEGER(tournament), INTEGER(pair), INTEGER(teams[0]), INTEGER(teams[1]),
                 INTEGER(clock_calendar() / 1000)));
    sql_run(store, "UPDATE tournaments SET planned_games = planned_games + 2 WHERE id = ?",
            WITH(INTEGER(tournament)));
    return pair;
}

int challenges_count_queued(Store *store, int64_t tournament) {
    /* SQLite uses a partial index only if the query repeats its condition. */
    return (int)sql_integer(
        store,
        "SELECT count(*) FROM challenges INDEXED BY open_challenges WHERE tournament = ? "
        "AND state IN ('queued', 'playing') AND state = 'queued'",
        WITH(INTEGER(tournament)));
}

void stored_challenges_free(StoredChallenges *challenges) {
    FOR_EACH (StoredChallenge, challenge, challenges) {
        free(challenge->teams[0]);
        free(challenge->teams[1]);
        free(challenge->state);
        free(challenge->why_lapsed);
    }
    free(challenges->items);
    *challenges = (StoredChallenges){0};
}

/* Points through the day. */

/* Adds the team's points after the first of its matches to end with that game or a later one.
 * Returns the game that it ended with, or 0 if there is no such match. */
static int64_t add_milestone(Store *store, int64_t tournament, int team, int64_t from_game,
                             Milestones *path) {
    Query *query = sql_query(
        store,
        "SELECT last_game, (SELECT ended_ms FROM games WHERE id = last_game), points FROM ("
        "SELECT last_game, challenger_after AS points FROM challenges "
        "WHERE tournament = ?1 AND challenger = ?2 AND last_game >= ?3 "
        "UNION ALL SELECT last_game, opponent_after FROM challenges "
        "WHERE tournament = ?1 AND opponent = ?2 AND last_game >= ?3 ORDER BY last_game LIMIT 1)",
        WITH(INTEGER(tournament), INTEGER(team), INTEGER(from_game)));
    int64_t last_game = 0;
    while (sql_row(store, query)) {
        last_game = sql_int64(query, 0);
        LIST_PUSH(path,
                  (Milestone){MILLISECONDS(sql_int64(query, 1)), sqlite3_column_double(query, 2)});
    }
    return last_game;
}

/* The game that ended the team's latest match, or 0. */
static int64_t find_latest_end(Store *store, int64_t tournament, int team) {
    return sql_integer(store,
                       "SELECT last_game FROM challenges WHERE tournament = ?1 AND challenger = ?2 "
                       "AND last_game > 0 "
                       "UNION ALL SELECT last_game FROM challenges WHERE tournament = ?1 AND "
                       "opponent = ?2 AND last_game > 0 "
                       "ORDER BY last_game DESC LIMIT 1",
                       WITH(INTEGER(tournament), INTEGER(team)));
}

bool challenges_trace_points(Store *store, int64_t tournament, int team, int most, Milestones *path,
                             Error *error) {
    assert(most > 0);
    sql_begin_reading(store);
    int64_t opened_ms =
        sql_integer(store, "SELECT accepted_ms FROM challenges WHERE tournament = ? AND pair = 0",
                    WITH(INTEGER(tournament)));
    if (opened_ms)
        LIST_PUSH(path, (Milestone){MILLISECONDS(opened_ms), LADDER_STARTING_POINTS});
    int64_t games =
        sql_integer(store, "SELECT games FROM entrant_totals WHERE tournament = ? AND entrant = ?",
                    WITH(INTEGER(tournament), INTEGER(team)));
    int64_t latest = find_latest_end(store, tournament, team);
    int64_t game = add_milestone(store, tournament, team, 1, path);
    int64_t stride = games / 2 > most ? (latest - game) / most + 1 : 1;
    while (game && game < latest)
        game = add_milestone(store, tournament, team, LESSER(game + stride, latest), path);
    return sql_end(store, error);
}
