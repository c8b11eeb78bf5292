/*
 * A gate is a tournament with one more row, in `gates`, which holds its rules and its latest
 * outcome. To resume it, its stored games are fed to the sequential test again.
 */
#include "db/gates.h"

#include "db/sql.h"

void gates_write_rules(Store *store, int64_t tournament, const GateRules *rules) {
    const Sprt *sprt = &rules->sprt;
    sql_run(store,
            "REPLACE INTO gates (tournament, elo0, elo1, alpha, beta, strict, max_pairs, "
            "max_time_ms, min_pairs, both_fault_percent) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            WITH(INTEGER(tournament), REAL(sprt->elo0), REAL(sprt->elo1), REAL(sprt->alpha),
                 REAL(sprt->beta), INTEGER(rules->strict), INTEGER(rules->max_pairs),
                 INTEGER(rules->max_time_ms), INTEGER(rules->min_pairs),
                 INTEGER(rules->both_fault_percent)));
}

bool gates_load_rules(Store *store, int64_t tournament, GateRules *rules, Error *error) {
    Query *query = sql_query(store,
                             "SELECT elo0, elo1, alpha, beta, strict, max_pairs, max_time_ms, "
                             "min_pairs, both_fault_percent FROM gates WHERE tournament = ?",
                             WITH(INTEGER(tournament)));
    if (sql_row(store, query))
        *rules =
            (GateRules){.sprt = {sqlite3_column_double(query, 0), sqlite3_column_double(query, 1),
                                 sqlite3_column_double(query, 2), sqlite3_column_double(query, 3)},
                        .strict = sql_int(query, 4),
                        .max_pairs = sql_int(query, 5),
                        .max_time_ms = sql_int(query, 6),
                        .min_pairs = sql_int(query, 7),
                        .both_fault_percent = sql_int(query, 8)};
    else
        sql_fail_damaged(store, "a gate's rules are missing");
    sql_done(query);
    return sql_check(store, error);
}

bool gates_load_games(Store *store, Gate *gate, Error *error) {
    Query *query =
        sql_query(store,
                  "SELECT id, first, second, pair, winner_seat, reason, voided_by NOT NULL "
                  "AS is_void FROM games WHERE tournament = ? ORDER BY is_void DESC, id",
                  WITH(INTEGER(gate->tournament->id)));
    while (sql_row(store, query)) {
        GameRecord record = {
            .id = sql_int64(query, 0),
            .fixture = {{sql_int(query, 1), sql_int(query, 2)}, 1, sql_int(query, 3)},
            .winner = sql_int(query, 4) ? SEAT_SECOND : SEAT_FIRST,
            .is_void = sql_int(query, 6)};
        if (record.fixture.pair >= 0 && reason_parse(sql_string(query, 5), &record.reason))
            gate_record(gate, &record);
        else
            sql_fail_damaged(store, "a game cannot be read");
    }
    return sql_check(store, error);
}

bool gates_load_ending(Store *store, Gate *gate, Error *error) {
    if (gate->ending == GATE_OPEN &&
        sql_integer(
            store, "SELECT ending = ? FROM gates WHERE tournament = ?",
            WITH(STRING(gate_ending_name(GATE_OUT_OF_TIME)), INTEGER(gate->tournament->id))))
        gate->ending = GATE_OUT_OF_TIME;
    return sql_check(store, error);
}

bool gates_save(Store *store, const Gate *gate, Error *error) {
    int64_t id = gate->tournament->id;
    bool has_ended = gate->ending != GATE_OPEN,
         is_finished = has_ended && gate->ending != GATE_OUT_OF_TIME;
    sql_begin_writing(store);
    gates_write_rules(store, id, &gate->rules);
    sql_run(store,
            "UPDATE gates SET verdict = ?, ending = ?, llr = ?, lost = ?, split = ?, won = ?, "
            "no_evidence = ? WHERE tournament = ?",
            WITH(STRING(has_ended ? verdict_name(gate_verdict(gate)) : NULL),
                 STRING(has_ended ? gate_ending_name(gate->ending) : NULL), REAL(gate->llr),
                 INTEGER(gate->counts.lost), INTEGER(gate->counts.split), INTEGER(gate->counts.won),
                 INTEGER(gate->no_evidence), INTEGER(id)));
    sql_run(store,
            "UPDATE tournaments SET pairs = ?2, finished_ms = iif(?3, coalesce(finished_ms, ?4), "
            "NULL), "
            "planned_games = iif(?3, (SELECT count(*) FROM games WHERE tournament = ?1 AND "
            "voided_by IS NULL), 2 * ?2) WHERE id = ?1",
            WITH(INTEGER(id), INTEGER(gate->tournament->pairs), INTEGER(is_finished),
                 INTEGER(clock_calendar() / 1000)));
    return sql_end(store, error);
}
