/*
 * Verification reads one state of the database and reports every problem that it finds. It checks
 * SQLite's own structures first, and then that no game is missing. Then it replays each game under
 * the rules, and compares each tournament's games and draws with its schedule.
 */
#include "db/verify.h"

#include "base/unicode.h"
#include "db/games.h"
#include "db/schedules.h"
#include "db/sql.h"
#include "referee/formats/bracket.h"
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
        "AND (action = 'withdraw' OR instr(old_address || ',', url || ',')))",
        NULL);
    while (sql_row(store, query))
        verification_add(
            verification,
            string_format("game %s: it is forfeited by a bot that was not the absent one",
                          sql_string(query, 0)));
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
    if (!tournament->finished || !tournament_allows_forfeits(tournament))
        return NULL;
    if (schedule->due > 0)
        return describe_lack(schedule);
    int drawn = schedule->matches.count;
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
    if (is_scheduled && !schedule_has(schedule, record->fixture))
        return string_copy("it is not a game of its tournament's schedule");
    if (is_scheduled && opening_code(record->opening) !=
                            opening_code(tournament_opening(tournament, record->fixture.pair)))
        return string_copy("it was not played on the opening that its pair was given");
    return NULL;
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
        if (problem)
            verification_add(verification,
                             string_format("game %lld: %s", (long long)record.id, problem));
        verification->games++;
        free(problem);
        record_free(&record);
    }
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
    for (Query *query = sql_query(store, "SELECT id FROM tournaments ORDER BY id", NULL);
         sql_row(store, query);)
        verify_tournament(store, sql_int64(query, 0), verification);
    return sql_end(store, error);
}
