/*
 * Points follow from the games, in the order that the matches ended. Each played challenge keeps
 * both teams' points from before and after it. So a new match costs one step, and a void is worked
 * in by taking back the matches from that one on and applying them again.
 *
 * A league's matches are challenges too. They move no points, and leagues.c has the rest.
 */
#include "db/ladders.h"

#include "db/challenges.h"
#include "db/games.h"
#include "db/leagues.h"
#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/causes.h"

/* The game of challenge `c` in which this team moved first, by the index on fixtures. */
#define GAME_OF(first, second)                                                                     \
    "FROM games g WHERE (g.tournament, g.first, g.second, g.stage, g.pair) = (c.tournament, "      \
    "c." first ", c." second ", 0, c.pair)"
#define FIRST_GAME GAME_OF("challenger", "opponent")
#define SECOND_GAME GAME_OF("opponent", "challenger")
#define COUNTS " AND g.voided_by IS NULL"
#define BY_OUTAGE                                                                                  \
    " AND g.voided_by NOT NULL AND (SELECT action FROM actions WHERE id = g.voided_by) = 'outage'"

/* Of tournament `t`, at the time ?2. */
#define GAMES_THAT_COUNT "(SELECT total(games) FROM game_counts WHERE tournament = t.id)"
#define IS_CLOSED "(t.finalists OR t.ends_ms <= ?2 OR t.most_games <= " GAMES_THAT_COUNT ")"

static bool are_teams(const Tournament *tournament, int a, int b) {
    return a != b && LESSER(a, b) >= 0 && GREATER(a, b) < tournament->entrants.count;
}

static void read_open_challenges(Store *store, Ladder *ladder) {
    Query *query =
        sql_query(store,
                  "SELECT pair, challenger, opponent, state = 'playing', "
                  "state = 'playing' AND EXISTS (SELECT 1 " FIRST_GAME COUNTS
                  "), state = 'playing' AND EXISTS (SELECT 1 " SECOND_GAME COUNTS "), "
                  "iif(state = 'playing', (SELECT count(*) " FIRST_GAME BY_OUTAGE
                  "), 0), iif(state = 'playing', (SELECT count(*) " SECOND_GAME BY_OUTAGE "), 0) "
                  "FROM challenges c INDEXED BY open_challenges WHERE tournament = ? AND state IN "
                  "('queued', 'playing') ORDER BY pair",
                  WITH(INTEGER(ladder->tournament.id)));
    while (sql_row(store, query)) {
        Challenge challenge = {sql_int(query, 0),
                               {sql_int(query, 1), sql_int(query, 2)},
                               sql_int(query, 3),
                               {sql_int(query, 4), sql_int(query, 5)},
                               {sql_int(query, 6), sql_int(query, 7)}};
        if (!are_teams(&ladder->tournament, challenge.players[0], challenge.players[1]) ||
            (challenge.is_played[0] && challenge.is_played[1]))
            sql_fail_damaged(store, "a challenge cannot be read");
        LIST_PUSH(&ladder->open, challenge);
    }
}

bool ladders_load(Store *store, int64_t event, Ladder *ladder, Error *error) {
    *ladder = (Ladder){0};
    sql_begin_reading(store);
    tournaments_read(store, event, &ladder->tournament);
    Query *query =
        sql_query(store,
                  "SELECT is_paused, finalists, final_name, " IS_CLOSED ", " GAMES_THAT_COUNT
                  ", final_benchmarks, final_pairs FROM tournaments t WHERE id = ?1",
                  WITH(INTEGER(event), INTEGER(clock_calendar() / 1000)));
    while (sql_row(store, query)) {
        ladder->is_paused = sql_int(query, 0);
        ladder->finalists = sql_int(query, 1);
        ladder->final_name = string_copy(sql_string(query, 2));
        ladder->is_closed = sql_int(query, 3);
        ladder->games = sql_int(query, 4);
        ladder->final_benchmarks = string_copy(sql_string(query, 5));
        ladder->final_pairs = sql_int(query, 6);
    }
    if (!store->failure.kind && tournament_is_league(&ladder->tournament))
        ladder->versions = leagues_latest_versions(store, &ladder->tournament);
    read_open_challenges(store, ladder);
    return sql_end(store, error);
}

/* Points. */

static LadderTeam read_team(Store *store, int64_t event, int team) {
    LadderTeam found = {0};
    Query *query = sql_query(store,
                             "SELECT coalesce(points, ?), withdrawn, available <> 'no' FROM "
                             "entrants WHERE tournament = ? AND number = ?",
                             WITH(INTEGER(LADDER_STARTING_POINTS), INTEGER(event), INTEGER(team)));
    while (sql_row(store, query))
        found = (LadderTeam){sqlite3_column_double(query, 0), sql_int(query, 1),
                             .is_available = sql_int(query, 2)};
    return found;
}

static void write_points(Store *store, int64_t event, const int teams[2], const double points[2]) {
    for (int side = 0; side < 2; side++)
        sql_run(store, "UPDATE entrants SET points = ? WHERE tournament = ? AND number = ?",
                WITH(REAL(points[side]), INTEGER(event), INTEGER(teams[side])));
}

/* Of the two teams' matches that have not lapsed: all of them, or those that ended before that
 * game. */
static int count_meetings(Store *store, int64_t event, const int teams[2], int64_t before_game) {
    int meetings = 0;
    for (int side = 0; side < 2; side++)
        meetings +=
            (int)sql_integer(store,
                             "SELECT count(*) FROM challenges INDEXED BY challenges_by_pairing "
                             "WHERE tournament = ? AND challenger = ? AND opponent = ? "
                             "AND state <> 'lapsed' AND (?4 IS NULL OR last_game < ?4)",
                             WITH(INTEGER(event), INTEGER(teams[side]), INTEGER(teams[!side]),
                                  INTEGER_IF(before_game, before_game)));
    return meetings;
}

static void move_points(Store *store, int64_t event, int pair, const int teams[2], int wins,
                        int64_t last_game) {
    double before[2] = {read_team(store, event, teams[0]).points,
                        read_team(store, event, teams[1]).points};
    double after[2] = {before[0], before[1]};
    double moved = ladder_settle(after, wins, count_meetings(store, event, teams, last_game) == 0);
    write_points(store, event, teams, after);
    sql_run(store,
            "UPDATE challenges SET moved = ?, challenger_before = ?, opponent_before = ?, "
            "challenger_after = ?, opponent_after = ? WHERE tournament = ? AND pair = ?",
            WITH(REAL(moved), REAL(before[0]), REAL(before[1]), REAL(after[0]), REAL(after[1]),
                 INTEGER(event), INTEGER(pair)));
}

/* If both of the challenge's games are in, it becomes the latest match to count. True if so. */
static bool apply_match(Store *store, const Tournament *event, int pair) {
    Query *query =
        sql_query(store,
                  "SELECT challenger, opponent, max((SELECT id " FIRST_GAME COUNTS
                  "), (SELECT id " SECOND_GAME COUNTS ")), "
                  "(SELECT NOT winner_seat " FIRST_GAME COUNTS
                  ") + (SELECT winner_seat " SECOND_GAME COUNTS ") "
                  "FROM challenges c WHERE tournament = ? AND pair = ? AND state = 'playing'",
                  WITH(INTEGER(event->id), INTEGER(pair)));
    if (!sql_row(store, query))
        return false;
    int teams[2] = {sql_int(query, 0), sql_int(query, 1)}, wins = sql_int(query, 3);
    int64_t last_game = sql_int64(query, 2);
    sql_done(query);
    if (!last_game)
        return false;
    sql_run(store,
            "UPDATE challenges SET state = 'played', last_game = ?, challenger_wins = ? WHERE "
            "tournament = ? AND pair = ?",
            WITH(INTEGER(last_game), INTEGER(wins), INTEGER(event->id), INTEGER(pair)));
    if (!tournament_is_league(event))
        move_points(store, event->id, pair, teams, wins, last_game);
    return true;
}

/* Takes back every match that ended with that game or later, and applies those that are still
 * whole. */
static void recount_from(Store *store, const Tournament *ladder, int64_t game) {
    int64_t event = ladder->id;
    LIST(int) pairs = {0};
    Query *query =
        sql_query(store,
                  "SELECT pair, challenger, opponent, challenger_before, opponent_before FROM "
                  "challenges WHERE tournament = ? AND last_game >= ? ORDER BY last_game DESC",
                  WITH(INTEGER(event), INTEGER(game)));
    while (sql_row(store, query)) {
        LIST_PUSH(&pairs, sql_int(query, 0));
        write_points(store, event, (int[]){sql_int(query, 1), sql_int(query, 2)},
                     (double[]){sqlite3_column_double(query, 3), sqlite3_column_double(query, 4)});
    }
    sql_run(store,
            "UPDATE challenges SET state = 'playing', last_game = NULL, challenger_wins = NULL, "
            "moved = NULL, challenger_before = NULL, "
            "opponent_before = NULL, challenger_after = NULL, opponent_after = NULL WHERE "
            "tournament = ? AND last_game >= ?",
            WITH(INTEGER(event), INTEGER(game)));
    while (pairs.count > 0)
        apply_match(store, ladder, pairs.items[--pairs.count]);
    free(pairs.items);
}

/* A pause may have been stored since the runner asked for this. */
static void begin(Store *store, int64_t event, int pair) {
    sql_run(store,
            "UPDATE challenges SET state = 'playing' WHERE tournament = ?1 AND pair = ?2 AND state "
            "= 'queued' AND NOT (SELECT is_paused FROM tournaments WHERE id = ?1)",
            WITH(INTEGER(event), INTEGER(pair)));
}

static void lapse(Store *store, int64_t event, int pair, const char *why) {
    sql_run(store,
            "UPDATE challenges SET state = 'lapsed', why_lapsed = ? WHERE tournament = ? AND pair "
            "= ? AND state IN ('queued', 'playing')",
            WITH(STRING(why), INTEGER(event), INTEGER(pair)));
}

#define VOIDED_MATCHES                                                                             \
    "FROM games g INDEXED BY void_games JOIN challenges c USING (tournament, pair) WHERE "         \
    "g.tournament = ?1 AND g.voided_by NOT NULL AND g.voided_by = ?2"

static void reopen_voided_matches(Store *store, const Tournament *event, int64_t action) {
    if (tournament_is_league(event)) {
        sql_run(
            store,
            "UPDATE challenges SET state = 'playing', last_game = NULL, challenger_wins = NULL "
            "WHERE tournament = ?1 AND state = 'played' AND pair IN (SELECT pair " VOIDED_MATCHES
            ")",
            WITH(INTEGER(event->id), INTEGER(action)));
        return;
    }
    int64_t earliest = sql_integer(store, "SELECT min(last_game) " VOIDED_MATCHES,
                                   WITH(INTEGER(event->id), INTEGER(action)));
    if (earliest)
        recount_from(store, event, earliest);
}

static void lapse_hopeless_challenges(Store *store, int64_t event) {
    sql_run(
        store,
        "UPDATE challenges SET state = 'lapsed', why_lapsed = why FROM (SELECT pair AS doomed, "
        "CASE "
        "WHEN " IS_CLOSED " THEN 'the ' || kind || ' was closed' "
        "WHEN a.withdrawn OR b.withdrawn THEN 'a team was withdrawn' "
        "WHEN kind = 'ladder' AND min(coalesce(a.points, 1), coalesce(b.points, 1)) < ?3 "
        "THEN 'a team had no points left' END AS why "
        "FROM challenges c INDEXED BY open_challenges JOIN tournaments t ON t.id = c.tournament "
        "JOIN entrants a ON (a.tournament, a.number) = (t.id, challenger) "
        "JOIN entrants b ON (b.tournament, b.number) = (t.id, opponent) "
        "WHERE c.tournament = ?1 AND state IN ('queued', 'playing') AND state = 'queued') "
        "WHERE tournament = ?1 AND pair = doomed AND why NOT NULL",
        WITH(INTEGER(event), INTEGER(clock_calendar() / 1000), REAL(LADDER_FEWEST_POINTS)));
}

void ladders_review(Store *store, const Tournament *event, int64_t action) {
    if (action)
        reopen_voided_matches(store, event, action);
    if (tournament_is_league(event))
        leagues_follow_teams(store, event->id);
    lapse_hopeless_challenges(store, event->id);
    sql_run(store,
            "UPDATE tournaments AS t SET planned_games = " GAMES_THAT_COUNT " + open, "
            "finished_ms = iif(" IS_CLOSED " AND NOT open, coalesce(finished_ms, ?2), NULL) FROM "
            "(SELECT total(2 - (SELECT count(*) " FIRST_GAME COUNTS
            ") - (SELECT count(*) " SECOND_GAME COUNTS ")) AS open "
            "FROM challenges c INDEXED BY open_challenges WHERE tournament = ?1 AND state IN "
            "('queued', 'playing')) WHERE id = ?1",
            WITH(INTEGER(event->id), INTEGER(clock_calendar() / 1000)));
}

/* Challenges. */

static bool check_challenge(Store *store, int64_t event, const int teams[2], const bool answers[2],
                            int most_queued, Error *error) {
    if (sql_integer(store, "SELECT kind = 'league' FROM tournaments WHERE id = ?",
                    WITH(INTEGER(event))))
        return REFUSE_FOR(error, CAUSE_CONFLICT, "in a league the referee chooses the matches");
    if (sql_integer(store, "SELECT finalists FROM tournaments WHERE id = ?", WITH(INTEGER(event))))
        return REFUSE_FOR(error, CAUSE_CONFLICT, "the ladder is closed");
    if (teams[0] == teams[1])
        return REFUSE_FOR(error, CAUSE_CONFLICT, "a team cannot challenge itself");
    LadderTeam challenger = read_team(store, event, teams[0]),
               opponent = read_team(store, event, teams[1]);
    challenger.answers = answers[0];
    opponent.answers = answers[1];
    const char *refusal =
        ladder_refusal(challenger, opponent, count_meetings(store, event, teams, 0));
    if (refusal)
        return REFUSE_FOR(error, CAUSE_CONFLICT, "%s", refusal);
    int64_t queued =
        sql_integer(store,
                    "SELECT count(*) FROM challenges INDEXED BY open_challenges WHERE tournament = "
                    "? AND state IN ('queued', 'playing') AND challenger = ?",
                    WITH(INTEGER(event), INTEGER(teams[0])));
    return queued < most_queued ||
           REFUSE_FOR(error, CAUSE_FULL, "your team has %d challenges waiting, which is the limit",
                      most_queued);
}

bool ladders_challenge(Store *store, int64_t event, const int teams[2], const bool answers[2],
                       int most_queued, int *pair, Error *error) {
    sql_begin_writing(store);
    if (check_challenge(store, event, teams, answers, most_queued, error))
        *pair = challenges_insert(store, event, teams);
    return sql_end(store, error);
}

static void save_game(Store *store, const Tournament *event, GameRecord *record, Strings *news) {
    int pair = record->fixture.pair;
    if (tournament_is_league(event))
        leagues_credit(store, event->id, record, news);
    games_insert(store, event, record);
    if (!apply_match(store, event, pair))
        return;
    /* A match with a disqualified team changes what the other gets back. */
    if (read_team(store, event->id, record->fixture.players[0]).withdrawn ||
        read_team(store, event->id, record->fixture.players[1]).withdrawn)
        tournaments_apply_rulings(store, event->id);
    sql_run(store,
            "UPDATE entrants SET available = 'no' WHERE tournament = ? AND number IN (?, ?) AND "
            "available = 'once'",
            WITH(INTEGER(event->id), INTEGER(record->fixture.players[0]),
                 INTEGER(record->fixture.players[1])));
    /* A league can play hundreds a second. */
    if (tournament_is_league(event))
        return;
    Query *query = sql_query(
        store,
        "SELECT printf('match %d: %s %d-%d %s; they now have %.2f and %.2f points', pair + 1, "
        "a.name, challenger_wins, 2 - challenger_wins, b.name, challenger_after, opponent_after) "
        "FROM challenges c JOIN entrants a ON (a.tournament, a.number) = (c.tournament, "
        "challenger) "
        "JOIN entrants b ON (b.tournament, b.number) = (c.tournament, opponent) WHERE c.tournament "
        "= ? AND pair = ?",
        WITH(INTEGER(event->id), INTEGER(pair)));
    while (sql_row(store, query))
        LIST_PUSH(news, string_copy(sql_string(query, 0)));
}

/* How many more matches a league may book just now. */
static int count_room(Store *store, int64_t league) {
    return (int)sql_integer(
        store,
        "SELECT iif(is_paused OR " IS_CLOSED ", 0, max(0, coalesce((most_games - planned_games + "
        "1) / 2, ?3))) FROM tournaments t WHERE id = ?1",
        WITH(INTEGER(league), INTEGER(clock_calendar() / 1000), INTEGER(MAX_ENTRANTS)));
}

bool ladders_save(Store *store, const Tournament *event, const LadderSteps *steps,
                  const Flags *answers, Strings *news, Error *error) {
    sql_begin_writing(store);
    FOR_EACH (const LadderStep, step, steps) {
        if (step->kind == STEP_GAME)
            save_game(store, event, step->record, news);
        else if (step->kind == STEP_LAPSE)
            lapse(store, event->id, step->pair, step->why);
        else
            begin(store, event->id, step->pair);
    }
    ladders_review(store, event, 0);
    if (answers->count > 0)
        leagues_pair(store, event->id, answers, count_room(store, event->id));
    return sql_end(store, error);
}
