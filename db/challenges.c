/*
 * A page is read in two steps: an index gives the keys of the page, and then each challenge is read
 * by its key. So no query sorts or skips the challenges that are not on the page.
 */
#include "db/challenges.h"

#include "db/sql.h"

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
