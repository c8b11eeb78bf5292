/*
 * No grade is stored. SQL sums the games by winner, loser and reason each time, so grades that are
 * asked for after a void or a resume follow from the games that count by then.
 */
#include "db/grades.h"

#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/causes.h"

enum { WINNER, LOSER, GAMES, REASON, FIRST_GAME, DETAIL };

static void count_faults(GradeRow *loser, Query *query) {
    Reason reason;
    if (!reason_parse(sql_string(query, REASON), &reason) || !reason_is_fault(reason))
        return;
    if (loser->faults == 0) {
        loser->fault_game = sql_int64(query, FIRST_GAME);
        loser->fault_reason = string_copy(sql_string(query, REASON));
        loser->fault_detail = string_copy(sql_string(query, DETAIL));
    }
    loser->faults += sql_int(query, GAMES);
    if (reason == REASON_ABSENT)
        loser->forfeits += sql_int(query, GAMES);
}

static void count_games(Store *store, Grades *grades) {
    const Tournament *tournament = &grades->tournament;
    /* Beside min(), SQLite takes a bare column such as `detail` from the row with the minimum. */
    Query *query = sql_query(
        store,
        "SELECT iif(winner_seat, second, first), iif(winner_seat, first, second), count(*), "
        "reason, min(id), detail FROM games WHERE tournament = ? AND voided_by IS NULL "
        "GROUP BY 1, 2, reason ORDER BY min(id)",
        WITH(INTEGER(tournament->id)));
    while (sql_row(store, query)) {
        int winner = sql_int(query, WINNER), loser = sql_int(query, LOSER);
        int benchmark = LESSER(winner, loser), student = GREATER(winner, loser);
        if (benchmark < 0 || benchmark >= tournament->benchmarks ||
            student < tournament->benchmarks || student >= grades->rows.count) {
            sql_fail_damaged(store, "a game is not between a student and a benchmark");
            continue;
        }
        if (tournament->entrants.items[winner].disqualified ||
            tournament->entrants.items[loser].disqualified)
            continue;
        Score *score = &grades->rows.items[student].scores[benchmark];
        score->games += sql_int(query, GAMES);
        if (winner == student)
            score->wins += sql_int(query, GAMES);
        count_faults(&grades->rows.items[loser], query);
    }
}

static void read_versions(Store *store, Grades *grades) {
    Query *query =
        sql_query(store,
                  "SELECT entrant, version, max(last_game) FROM seat_totals WHERE tournament = ? "
                  "AND games > 0 AND version <> '' AND entrant BETWEEN 0 AND ? GROUP BY entrant",
                  WITH(INTEGER(grades->tournament.id), INTEGER(grades->rows.count - 1)));
    while (sql_row(store, query))
        grades->rows.items[sql_int(query, 0)].version = string_copy(sql_string(query, 1));
}

/* If it grades a hosted event, then that event's disqualifications and frozen versions hold here.
 */
static void apply_event(Store *store, Grades *grades) {
    Query *query =
        sql_query(store,
                  "SELECT s.number, e.disqualified, (t.deadline_ms <= f.created_ms OR t.frozen_ms "
                  "NOT NULL) AND s.address = e.address AND EXISTS (SELECT 1 FROM version_totals "
                  "WHERE (tournament, entrant) = (t.id, e.number)) AND EXISTS ("
                  "SELECT 1 FROM seat_totals WHERE (tournament, entrant) = (f.id, s.number) AND "
                  "games > 0 AND reason <> 'absent' AND version <> coalesce("
                  "(SELECT label FROM versions WHERE (tournament, entrant) = (t.id, e.number) "
                  "ORDER BY number DESC), '')) "
                  "FROM tournaments f JOIN tournaments t ON t.final_name = f.name JOIN entrants e "
                  "ON e.tournament = t.id "
                  "JOIN entrants s ON (s.tournament, s.name) = (f.id, e.name) WHERE f.id = ? AND "
                  "s.number BETWEEN f.benchmarks AND ?",
                  WITH(INTEGER(grades->tournament.id), INTEGER(grades->rows.count - 1)));
    while (sql_row(store, query)) {
        grades->tournament.entrants.items[sql_int(query, 0)].disqualified |= sql_int(query, 1);
        grades->rows.items[sql_int(query, 0)].is_late = sql_int(query, 2);
    }
}

bool grades_check(const Tournament *tournament, Error *error) {
    return tournament->benchmarks > 0 ||
           REFUSE_FOR(error, CAUSE_NO_BENCHMARKS, "%s has no benchmarks", tournament->name);
}

bool grades_load(Store *store, int64_t id, Grades *grades, Error *error) {
    *grades = (Grades){0};
    const Tournament *tournament = &grades->tournament;
    sql_begin_reading(store);
    tournaments_read(store, id, &grades->tournament);
    if (!store->failure.kind && grades_check(tournament, error)) {
        while (grades->rows.count < tournament->entrants.count)
            LIST_PUSH(&grades->rows, (GradeRow){NEW_ARRAY(Score, tournament->benchmarks)});
        apply_event(store, grades);
        read_versions(store, grades);
        count_games(store, grades);
    }
    return sql_end(store, error);
}

void grades_free(Grades *grades) {
    FOR_EACH (GradeRow, row, &grades->rows) {
        free(row->scores);
        free(row->version);
        free(row->fault_reason);
        free(row->fault_detail);
    }
    free(grades->rows.items);
    tournament_free(&grades->tournament);
}
