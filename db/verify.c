#include "db/verify.h"

#include "db/games.h"
#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/formats/format.h"
#include "referee/game/audit.h"

void verification_add(Verification *verification, char *problem) {
    if (verification->problem_count++ < PROBLEMS_LISTED)
        LIST_PUSH(&verification->problems, problem);
    else
        free(problem);
}

static void verify_structure(Store *store, Verification *verification) {
    for (Query *query = sql_query(store, "PRAGMA integrity_check", NULL); sql_row(store, query);)
        if (!string_equals(sql_string(query, 0), "ok"))
            verification_add(verification,
                             string_format("SQLite's integrity check: %s", sql_string(query, 0)));
    for (Query *query = sql_query(store, "PRAGMA foreign_key_check", NULL); sql_row(store, query);)
        verification_add(verification, string_format("a row of %s refers to a missing row of %s",
                                                     sql_string(query, 0), sql_string(query, 2)));
}

/* `row` has the game's id, its fingerprint and whether it is void. */
static char *find_problem(Schedule *schedule, Query *row, const GameRecord *record) {
    const Tournament *tournament = &schedule->tournament;
    char *problem = audit_record(record);
    uint64_t fingerprint = record->reason == REASON_ABSENT ? 0 : record_fingerprint(record);
    bool is_scheduled = !tournament->format->casual && !sql_int(row, 2);
    if (problem)
        return problem;
    if ((uint64_t)sqlite3_column_int64(row, 1) != fingerprint)
        return string_copy("its moves or its result have changed since it was stored");
    if (is_scheduled && !schedule_has(schedule, record->fixture))
        return string_copy("it is not a game of its tournament's schedule");
    if (is_scheduled && opening_code(record->opening) !=
                            opening_code(tournament_opening(tournament, record->fixture.pair)))
        return string_copy("it was not played on the opening that its pair was given");
    return NULL;
}

static void verify_tournament(Store *store, int64_t id, Verification *verification) {
    Schedule *schedule = tournaments_derive_schedule(store, id);
    Query *row = sql_query(
        store,
        "SELECT id, fingerprint, voided_by IS NOT NULL FROM games WHERE tournament = ? ORDER BY id",
        WITH(INTEGER(id)));
    while (schedule && sql_row(store, row)) {
        GameRecord record;
        char *problem =
            games_read(store, sqlite3_column_int64(row, 0), &record, &(int64_t){0})
                ? find_problem(schedule, row, &record)
                : string_copy("its opening, its reason or its moves are malformed or missing");
        if (problem)
            verification_add(verification,
                             string_format("game %lld: %s", (long long)record.id, problem));
        verification->games++;
        free(problem);
        record_free(&record);
    }
    if (schedule && schedule->tournament.finished && schedule->due > 0)
        verification_add(verification,
                         string_format("%s is marked as finished, but lacks %d game%s",
                                       schedule->tournament.name, schedule->due,
                                       plural(schedule->due)));
    schedule_free(schedule);
}

bool verify_store(Store *store, Verification *verification, Error *error) {
    sql_begin_reading(store);
    verify_structure(store, verification);
    for (Query *query = sql_query(store, "SELECT id FROM tournaments ORDER BY id", NULL);
         sql_row(store, query);)
        verify_tournament(store, sqlite3_column_int64(query, 0), verification);
    return sql_end(store, error);
}
