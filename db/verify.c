/*
 * Verification reads one state of the database and reports every problem that it finds. It checks
 * SQLite's own structures first, and then that no game is missing. Then it replays each game under
 * the rules, and compares each tournament's games and draws with its schedule. A ladder has no
 * schedule, so its games are compared with its challenges, and its points are added up again.
 */
#include "db/verify.h"

#include "base/unicode.h"
#include "db/analyses.h"
#include "db/games.h"
#include "db/schedules.h"
#include "db/sql.h"
#include "referee/formats/bracket.h"
#include "referee/formats/ladder.h"
#include "referee/formats/schedule.h"
#include "referee/game/audit.h"

#include <string.h>

void verification_add(Verification *verification, char *problem) {
    /* A damaged file can put any bytes in the sentence. */
    Text printable = {0};
    if (verification->problem_count++ < PROBLEMS_LISTED) {
        unicode_escape(&printable, problem, strlen(problem));
        LIST_PUSH(&verification->problems, text_take(&printable));
    }
    free(problem);
}

static void verify_structure(Store *store, Verification *verification) {
    /* SQLite reads the missing end of a page as zeros, which may pass its own check. */
    int64_t page_size = sql_integer(store, "PRAGMA page_size", NULL);
    if (page_size > 0 && store->files.file.st_size % page_size != 0)
        verification_add(verification, string_copy("the file is cut short, within a page"));
    for (Query *query = sql_query(store, "PRAGMA integrity_check", NULL); sql_row(store, query);)
        if (!string_equals(sql_string(query, 0), "ok"))
            verification_add(verification,
                             string_format("SQLite's integrity check: %s", sql_string(query, 0)));
    for (Query *query = sql_query(store,
                                  "SELECT DISTINCT \"table\", rowid, parent FROM "
                                  "pragma_foreign_key_check WHERE parent <> 'games'",
                                  NULL);
         sql_row(store, query);)
        verification_add(verification,
                         string_equals(sql_string(query, 0), "games")
                             ? string_format("game %s: it refers to a missing row of %s",
                                             sql_string(query, 1), sql_string(query, 2))
                             : string_format("a row of %s refers to a missing row of %s",
                                             sql_string(query, 0), sql_string(query, 2)));
}

/* Games are numbered from 1 and never deleted, so a lost one leaves a gap, or its moves. */
static void verify_numbering(Store *store, Verification *verification) {
    Query *query = sql_query(
        store,
        "SELECT before + 1, id - 1 FROM (SELECT id, lag(id, 1, 0) OVER (ORDER BY id) AS before "
        "FROM games) WHERE id > before + 1 "
        "UNION SELECT game, game FROM (SELECT game FROM moves UNION ALL SELECT game FROM evidence) "
        "WHERE game < 1 OR game > (SELECT coalesce(max(id), 0) FROM games)",
        NULL);
    while (sql_row(store, query)) {
        const char *low = sql_string(query, 0), *high = sql_string(query, 1);
        verification_add(verification,
                         string_equals(low, high)
                             ? string_format("game %s: it is missing", low)
                             : string_format("games %s to %s are missing", low, high));
    }
}

/* A forfeit has no moves to replay, but its loser must have withdrawn, or been the one not to
 * answer. */
static void verify_forfeits(Store *store, Verification *verification) {
    Query *query = sql_query(
        store,
        "SELECT g.id FROM games g JOIN tournaments t ON t.id = g.tournament AND NOT casual "
        "JOIN entrants loser ON (loser.tournament, number) = (t.id, iif(winner_seat, first, "
        "second)) "
        "LEFT JOIN evidence e ON e.game = g.id WHERE reason = 'absent' "
        "AND (by_withdrawal OR NOT instr(address || ',', url || ',')) "
        "AND NOT EXISTS (SELECT 1 FROM actions a WHERE (a.tournament, entrant) = (t.id, number) "
        "AND (action IN ('withdraw', 'disqualify') OR instr(old_address || ',', url || ',')))",
        NULL);
    while (sql_row(store, query))
        verification_add(
            verification,
            string_format("game %s: it is forfeited by a bot that was not the absent one",
                          sql_string(query, 0)));
}

static void verify_rulings(Store *store, Verification *verification) {
    Query *query = sql_query(
        store,
        "SELECT printf('the standing of %s in %s does not follow from the rulings', e.name, "
        "t.name) "
        "FROM tournaments t JOIN entrants e ON e.tournament = t.id "
        "JOIN _ruled_entrants r USING (tournament, number) WHERE e.disqualified <> r.disqualified "
        "OR e.disqualified > withdrawn OR abs(e.adjustment - r.adjustment) > 1e-9 "
        "UNION ALL SELECT printf('%s is %s, which does not follow from the rulings', name, "
        "iif(t.hidden, 'hidden', 'shown')) "
        "FROM tournaments t JOIN _ruled_tournaments r USING (id) WHERE t.hidden <> r.hidden",
        NULL);
    while (sql_row(store, query))
        verification_add(verification, string_copy(sql_string(query, 0)));
}

static char *describe_lack(Schedule *schedule) {
    const Tournament *tournament = &schedule->tournament;
    const Entrant *entrants = tournament->entrants.items;
    Text text = {0};
    text_format(&text, "%s is marked as finished, but lacks %d game%s", tournament->name,
                schedule->due, plural(schedule->due));
    bool *ready = NEW_ARRAY(bool, tournament->entrants.count);
    for (int i = 0; i < tournament->entrants.count; i++)
        ready[i] = true;
    Fixture lost;
    if (schedule_take(schedule, ready, &lost))
        text_format(&text, "%s %s against %s in pair %d", schedule->due > 1 ? ", such as" : ":",
                    entrants[lost.players[SEAT_FIRST]].name,
                    entrants[lost.players[SEAT_SECOND]].name, lost.pair + 1);
    free(ready);
    return text_take(&text);
}

char *verify_bracket(const Schedule *schedule) {
    const Tournament *tournament = &schedule->tournament;
    if (!tournament_has_bracket(tournament))
        return NULL;
    const Match *stray = bracket_find_stray(tournament, &schedule->matches);
    if (!stray)
        return NULL;
    const Entrant *entrants = tournament->entrants.items;
    return string_format("round %d of %s pairs %s with %s, which does not follow from the results",
                         stray->round, tournament->name, entrants[stray->players[0]].name,
                         stray->players[1] == NOBODY ? "a bye" : entrants[stray->players[1]].name);
}

/* Spoils the schedule, since it draws without storing. */
static char *find_unfinished_business(Schedule *schedule) {
    const Tournament *tournament = &schedule->tournament;
    if (!tournament->finished || !tournament_allows_forfeits(tournament) ||
        tournament_is_hosted(tournament))
        return NULL;
    if (schedule->due > 0)
        return describe_lack(schedule);
    int drawn = schedule->matches.count;
    schedule->tournament.holds_rounds = false; /* a round that is held is unfinished too */
    if (tournament_draws_from_results(tournament))
        schedule_draw(schedule);
    if (schedule->matches.count == drawn)
        return NULL;
    return string_format("%s is marked as finished, but a match of round %d was never drawn",
                         tournament->name, schedule->matches.items[drawn].round);
}

/* `row` has the game's id, its fingerprint, whether it is void and whether its winner is a seat. */
static char *find_problem(Schedule *schedule, Query *row, const GameRecord *record) {
    const Tournament *tournament = &schedule->tournament;
    char *problem = audit_record(record);
    uint64_t fingerprint = record->reason == REASON_ABSENT ? 0 : record_fingerprint(record);
    bool is_scheduled = !tournament_is_casual(tournament) && !sql_int(row, 2);
    if (problem)
        return problem;
    if ((uint64_t)sql_int64(row, 1) != fingerprint || !sql_int(row, 3))
        return string_copy("its moves or its result have changed since it was stored");
    if (is_scheduled && !tournament_is_hosted(tournament) &&
        !schedule_has(schedule, record->fixture))
        return string_copy("it is not a game of its tournament's schedule");
    if (is_scheduled && line_code(record_given_line(record)) !=
                            line_code(openings_line(&tournament->openings, record->fixture.pair)))
        return string_copy("it was not played on the opening that its pair was given");
    return NULL;
}

/* Each query gives a sentence for every problem that it finds in the ladder ?1. */
static const char *const LADDER_CHECKS[] = {
    "SELECT printf('game %d: it belongs to no challenge', id) FROM games g WHERE tournament = ?1 "
    "AND NOT EXISTS (SELECT 1 FROM challenges c WHERE (c.tournament, c.pair, 0) = (?1, g.pair, "
    "stage) "
    "AND (first, second) IN (VALUES (challenger, opponent), (opponent, challenger)) AND state <> "
    "'queued')",

    "SELECT printf('%s and %s have %d matches in %s, and the limit is %d', a.name, b.name, "
    "count(*), ?2, ?3) "
    "FROM challenges c JOIN entrants a ON (a.tournament, a.number) = (?1, min(challenger, "
    "opponent)) "
    "JOIN entrants b ON (b.tournament, b.number) = (?1, max(challenger, opponent)) "
    "WHERE c.tournament = ?1 AND state <> 'lapsed' GROUP BY a.number, b.number HAVING count(*) > "
    "?3",

    "SELECT printf('match %d of %s: it is missing', before + 2, ?2) FROM (SELECT pair, "
    "lag(pair, 1, -1) OVER (ORDER BY pair) AS before FROM challenges WHERE tournament = ?1) WHERE "
    "pair > before + 1",

    "SELECT printf('%s is marked as finished, but match %d is %s', ?2, pair + 1, state) "
    "FROM challenges JOIN tournaments ON id = tournament "
    "WHERE id = ?1 AND finished_ms NOT NULL AND state IN ('queued', 'playing')",
};

/* The columns of the query in verify_points(). Those from STORED on follow from the games. */
enum { PAIR, CHALLENGER, OPPONENT, STATE, LAST_GAME, WINS, STORED, STORED_COUNT = 7 };

typedef struct {
    int teams;
    double *points;
    bool *have_met; /* by the lower number times `teams`, plus the higher */
} Recount;

static const char *check_unfinished_match(Query *row) {
    const char *state = sql_string(row, STATE);
    bool fits = string_equals(state, "queued") || string_equals(state, "playing") ||
                string_equals(state, "lapsed");
    for (int i = 0; i < STORED_COUNT; i++)
        fits = fits && sqlite3_column_type(row, STORED + i) == SQLITE_NULL;
    return fits ? NULL : "it is stored with a result, but lacks a game";
}

/* Adds the match to the recount, and says what is wrong with its row, if anything. */
static const char *recount_match(Recount *recount, Query *row) {
    int a = sql_int(row, CHALLENGER), b = sql_int(row, OPPONENT), wins = sql_int(row, WINS);
    if (a == b || LESSER(a, b) < 0 || GREATER(a, b) >= recount->teams)
        return "it is not between two of the teams";
    if (!sql_int64(row, LAST_GAME))
        return check_unfinished_match(row);
    bool *have_met = &recount->have_met[LESSER(a, b) * recount->teams + GREATER(a, b)];
    double after[2] = {recount->points[a], recount->points[b]};
    double moved = ladder_settle(after, wins, !*have_met);
    double expected[STORED_COUNT] = {(double)sql_int64(row, LAST_GAME),
                                     wins,
                                     moved,
                                     recount->points[a],
                                     recount->points[b],
                                     after[0],
                                     after[1]};
    *have_met = true;
    recount->points[a] = after[0];
    recount->points[b] = after[1];
    if (!string_equals(sql_string(row, STATE), "played"))
        return "both its games count, but it is not stored as played";
    for (int i = 0; i < STORED_COUNT; i++)
        if (sqlite3_column_type(row, STORED + i) == SQLITE_NULL ||
            sqlite3_column_double(row, STORED + i) != expected[i])
            return "its score or its points do not follow from the games";
    return NULL;
}

static void verify_points(Store *store, const Tournament *ladder, Verification *verification) {
    int teams = ladder->entrants.count;
    Recount recount = {teams, NEW_ARRAY(double, teams),
                       NEW_ARRAY(bool, (size_t)teams *(size_t)teams)};
    for (int team = 0; team < teams; team++)
        recount.points[team] = LADDER_STARTING_POINTS;
    Query *row = sql_query(
        store,
        "SELECT c.pair, challenger, opponent, state, max(a.id, b.id) AS ending, "
        "(a.winner_seat = 0) + (b.winner_seat = 1), last_game, challenger_wins, moved, "
        "challenger_before, opponent_before, challenger_after, opponent_after FROM challenges c "
        "LEFT JOIN games a ON a.voided_by IS NULL AND (a.tournament, a.first, a.second, a.stage, "
        "a.pair) = (?1, challenger, opponent, 0, c.pair) "
        "LEFT JOIN games b ON b.voided_by IS NULL AND (b.tournament, b.first, b.second, b.stage, "
        "b.pair) = (?1, opponent, challenger, 0, c.pair) "
        "WHERE c.tournament = ?1 ORDER BY ending",
        WITH(INTEGER(ladder->id)));
    while (sql_row(store, row)) {
        const char *problem = recount_match(&recount, row);
        if (problem)
            verification_add(verification, string_format("match %lld of %s: %s",
                                                         (long long)sql_int(row, PAIR) + 1,
                                                         ladder->name, problem));
    }
    for (int team = 0; team < teams; team++)
        if (sql_integer(
                store,
                "SELECT coalesce(points, ?) <> ? FROM entrants WHERE tournament = ? AND number = ?",
                WITH(INTEGER(LADDER_STARTING_POINTS), REAL(recount.points[team]),
                     INTEGER(ladder->id), INTEGER(team))))
            verification_add(
                verification,
                string_format("the points of %s in %s are not the %g that follow from the games",
                              ladder->entrants.items[team].name, ladder->name,
                              recount.points[team]));
    free(recount.points);
    free(recount.have_met);
}

static void verify_league(Store *store, const Tournament *league, Verification *verification) {
    Query *query =
        sql_query(store,
                  "SELECT printf('match %d of %s: its score does not follow from its games', "
                  "c.pair + 1, ?2) FROM challenges c "
                  "LEFT JOIN games a ON a.voided_by IS NULL AND (a.tournament, a.first, a.second, "
                  "a.stage, a.pair) = (?1, challenger, opponent, 0, c.pair) "
                  "LEFT JOIN games b ON b.voided_by IS NULL AND (b.tournament, b.first, b.second, "
                  "b.stage, b.pair) = (?1, opponent, challenger, 0, c.pair) "
                  "WHERE c.tournament = ?1 AND (state = 'played', challenger_wins) IS NOT (a.id + "
                  "b.id NOT NULL, (a.winner_seat = 0) + (b.winner_seat = 1)) "
                  "UNION ALL SELECT printf('the totals that %s is rated from do not follow from "
                  "its games', ?2) "
                  "WHERE (SELECT total(games), total(wins) FROM version_totals WHERE tournament = "
                  "?1 AND seat = 1) <> "
                  "(SELECT count(*), total(winner_seat) FROM games WHERE tournament = ?1 AND "
                  "voided_by IS NULL AND first_number AND second_number)",
                  WITH(INTEGER(league->id), STRING(league->name)));
    while (sql_row(store, query))
        verification_add(verification, string_copy(sql_string(query, 0)));
}

static void verify_ladder(Store *store, const Tournament *ladder, Verification *verification) {
    bool is_league = tournament_is_league(ladder);
    for (size_t i = 0; i < COUNT_OF(LADDER_CHECKS); i++) {
        Query *query = sql_query(store, LADDER_CHECKS[i],
                                 WITH(INTEGER(ladder->id), STRING(ladder->name),
                                      INTEGER_IF(!is_league, LADDER_MOST_MATCHES)));
        while (sql_row(store, query))
            verification_add(verification, string_copy(sql_string(query, 0)));
    }
    (is_league ? verify_league : verify_points)(store, ladder, verification);
}

static void verify_tournament(Store *store, int64_t id, Verification *verification) {
    Schedule *schedule = schedules_derive(store, id);
    if (!schedule)
        return;
    Query *row = sql_query(store,
                           "SELECT id, fingerprint, voided_by IS NOT NULL, winner_seat IN (0, 1) "
                           "FROM games WHERE tournament = ? ORDER BY id",
                           WITH(INTEGER(id)));
    while (sql_row(store, row)) {
        GameRecord record;
        char *problem =
            games_read(store, sql_int64(row, 0), &record, &(int64_t){0})
                ? find_problem(schedule, row, &record)
                : string_copy("its opening, its reason or its moves are malformed or missing");
        if (!problem && analyses_is_damaged(store, &record))
            problem = string_copy("its analysis does not fit it");
        if (problem)
            verification_add(verification,
                             string_format("game %lld: %s", (long long)record.id, problem));
        verification->games++;
        free(problem);
        record_free(&record);
    }
    if (tournament_is_hosted(&schedule->tournament))
        verify_ladder(store, &schedule->tournament, verification);
    char *problem = verify_bracket(schedule);
    if (!problem)
        problem = find_unfinished_business(schedule);
    if (problem)
        verification_add(verification, problem);
    schedule_free(schedule);
}

bool verify_store(Store *store, Verification *verification, Error *error) {
    sql_begin_reading(store);
    verify_structure(store, verification);
    verify_numbering(store, verification);
    verify_forfeits(store, verification);
    verify_rulings(store, verification);
    for (Query *query = sql_query(store, "SELECT id FROM tournaments ORDER BY id", NULL);
         sql_row(store, query);)
        verify_tournament(store, sql_int64(query, 0), verification);
    return sql_end(store, error);
}
