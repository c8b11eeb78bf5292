/*
 * A game is one row of `games`, a row of `moves` for each ply, and a row of `evidence` if it ended
 * in a fault. What its bots printed, and their moves' info, go to `logs` and `infos`. Games are
 * stored in batches, one transaction a batch. After that a game changes only by being voided, which
 * points it to the action that says why.
 */
#include "db/games.h"

#include "db/sql.h"
#include "db/tournaments.h"
#include "referee/causes.h"
#include "referee/formats/schedule.h"

#include <assert.h>

/* Logs that the game about to be stored is void for an outage. Returns the action. */
static int64_t log_outage(Store *store, const Tournament *tournament, const GameRecord *record) {
    Fixture fixture = record->fixture;
    sql_run(
        store,
        "INSERT INTO actions (tournament, at_ms, entrant, by_organizer, action, uid, detail, note) "
        "SELECT ?1, ?2, ?3, 0, 'outage', hex(randomblob(16)), "
        "printf('game %d was voided: %s against %s', coalesce(max(id), 0) + 1, "
        "(SELECT name FROM entrants WHERE tournament = ?1 AND number = ?4), "
        "(SELECT name FROM entrants WHERE tournament = ?1 AND number = ?5)), "
        "'the network was down' FROM games",
        WITH(INTEGER(tournament->id), INTEGER(clock_calendar() / 1000),
             INTEGER(fixture.players[seat_other(record->winner)]),
             INTEGER(fixture.players[SEAT_FIRST]), INTEGER(fixture.players[SEAT_SECOND])));
    return sqlite3_last_insert_rowid(store->db);
}

/* An organizer can void a knockout tie while its games are being played. They are then void too. */
static void void_if_tie_is_void(Store *store, GameRecord *record) {
    int64_t action = sql_integer(store,
                                 "SELECT m.voided_by FROM _drawn_games d JOIN matches m ON m.id = "
                                 "d.match WHERE d.game = ? ORDER BY m.id DESC",
                                 WITH(INTEGER(record->id)));
    record->is_void = action != 0;
    if (action)
        sql_run(store, "UPDATE games SET voided_by = ? WHERE id = ?",
                WITH(INTEGER(action), INTEGER(record->id)));
}

static void insert_notes(Store *store, const GameRecord *record) {
    for (int ply = 0; record->infos && ply < record->plies; ply++)
        if (record->infos[ply])
            sql_run(store, "INSERT INTO infos (game, ply, info) VALUES (?, ?, ?)",
                    WITH(INTEGER(record->id), INTEGER(ply + 1), STRING(record->infos[ply])));
    for (int seat = 0; seat < SEATS; seat++) {
        const GameLog *log = &record->logs[seat];
        if (log->text.length > 0 || log->has_exited)
            sql_run(store,
                    "INSERT INTO logs (game, seat, output, bytes_dropped, exit_status) "
                    "VALUES (?, ?, ?, ?, ?)",
                    WITH(INTEGER(record->id), INTEGER(seat), BLOB(&log->text),
                         INTEGER(log->bytes_dropped),
                         INTEGER_IF(log->has_exited, log->exit_status)));
    }
}

void games_insert(Store *store, const Tournament *tournament, GameRecord *r) {
    assert(!r->is_declined);
    Fixture fixture = r->fixture;
    ReplyTimes first = record_reply_times(r, SEAT_FIRST),
               second = record_reply_times(r, SEAT_SECOND);
    int64_t voided_by = r->is_void ? log_outage(store, tournament, r) : 0;
    sql_run(
        store,
        "INSERT INTO games (tournament, round, stage, pair, first, second, first_version, "
        "second_version, first_seed, second_seed, size, first_start, second_start, "
        "winner_seat, reason, detail, plies, fingerprint, started_ms, ended_ms, voided_by, "
        "first_total_us, first_slowest_us, second_total_us, second_slowest_us, by_withdrawal, "
        "first_number, second_number, given) "
        "VALUES (?, ?, ?, ?, ?, ?, "
        "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        WITH(INTEGER(tournament->id), INTEGER(fixture.round),
             INTEGER(tournament_stage(tournament, fixture.round)), INTEGER(fixture.pair),
             INTEGER(fixture.players[0]), INTEGER(fixture.players[1]), STRING(r->versions[0]),
             STRING(r->versions[1]), INTEGER(r->seeds[0]), INTEGER(r->seeds[1]),
             INTEGER(r->opening.size), INTEGER(r->opening.starts[0]), INTEGER(r->opening.starts[1]),
             INTEGER(r->winner), STRING(reason_name(r->reason)), STRING(r->detail),
             INTEGER(r->plies), INTEGER_IF(r->reason != REASON_ABSENT, record_fingerprint(r)),
             INTEGER(r->started_at / 1000), INTEGER(r->ended_at / 1000),
             INTEGER_IF(voided_by, voided_by), INTEGER(first.total), INTEGER(first.slowest),
             INTEGER(second.total), INTEGER(second.slowest), INTEGER(r->by_withdrawal),
             INTEGER(r->version_numbers[0]), INTEGER(r->version_numbers[1]), INTEGER(r->given)));
    r->id = sqlite3_last_insert_rowid(store->db);
    r->is_void = voided_by != 0;
    if (!r->is_void && tournament_has_bracket(tournament))
        void_if_tie_is_void(store, r);
    for (int i = 0; i < r->plies; i++)
        sql_run(store, "INSERT INTO moves (game, ply, square, reply_us) VALUES (?, ?, ?, ?)",
                WITH(INTEGER(r->id), INTEGER(i + 1), INTEGER(r->moves[i]),
                     INTEGER(r->reply_micros[i])));
    insert_notes(store, r);
    const Evidence *evidence = &r->evidence;
    if (evidence->request)
        sql_run(store,
                "INSERT INTO evidence (game, ply, url, request, status, waited_us, reply) VALUES "
                "(?, ?, ?, ?, ?, ?, ?)",
                WITH(INTEGER(r->id), INTEGER(evidence->ply), STRING(evidence->url),
                     STRING(evidence->request), INTEGER_IF(evidence->status, evidence->status),
                     INTEGER(evidence->waited), BLOB(&evidence->reply)));
}

bool games_save(Store *store, const Tournament *tournament, GameRecord *const *records, int count,
                Error *error) {
    sql_begin_writing(store);
    for (int i = 0; i < count; i++)
        games_insert(store, tournament, records[i]);
    return sql_end(store, error);
}

static bool read_square(Query *query, int column, int size, Square *square) {
    int stored = sql_int(query, column);
    *square = (Square)stored;
    return stored == *square && square_x(*square) <= size && square_y(*square) <= size;
}

static bool read_moves(Store *store, GameRecord *record) {
    Query *query =
        sql_query(store, "SELECT ply, square, reply_us FROM moves WHERE game = ? ORDER BY ply",
                  WITH(INTEGER(record->id)));
    bool valid = true;
    while (valid && sql_row(store, query)) {
        valid = record->plies < MAX_PLIES && sql_int(query, 0) == record->plies + 1 &&
                read_square(query, 1, record->opening.size, &record->moves[record->plies]);
        if (valid)
            record->reply_micros[record->plies++] = (uint32_t)sql_int64(query, 2);
    }
    sql_done(query);
    return valid;
}

static void read_evidence(Store *store, GameRecord *record) {
    Query *query = sql_query(
        store, "SELECT ply, url, request, status, waited_us, reply FROM evidence WHERE game = ?",
        WITH(INTEGER(record->id)));
    while (sql_row(store, query)) {
        record->evidence = (Evidence){.ply = sql_int(query, 0),
                                      .url = string_copy(sql_string(query, 1)),
                                      .request = string_copy(sql_string(query, 2)),
                                      .status = sql_int(query, 3),
                                      .waited = sql_int64(query, 4)};
        const char *bytes = sqlite3_column_blob(query, 5);
        text_append(&record->evidence.reply, bytes, (size_t)sqlite3_column_bytes(query, 5));
    }
}

static bool read_row(Query *query, GameRecord *record) {
    int size = sql_int(query, 10);
    record->fixture =
        (Fixture){{sql_int(query, 0), sql_int(query, 1)}, sql_int(query, 8), sql_int(query, 9)};
    record->opening.size = (uint8_t)size;
    record->winner = sql_int(query, 11) ? SEAT_SECOND : SEAT_FIRST;
    record->detail = string_copy(sql_string(query, 13));
    record->by_withdrawal = sql_int(query, 18);
    record->given = sql_int(query, 19);
    record->started_at = MILLISECONDS(sql_int64(query, 14));
    record->ended_at = MILLISECONDS(sql_int64(query, 15));
    bool valid = size >= MIN_SIZE && size <= MAX_SIZE &&
                 reason_parse(sql_string(query, 12), &record->reason);
    for (int seat = 0; seat < SEATS; seat++) {
        record->versions[seat] = string_copy(sql_string(query, 2 + seat));
        record->seeds[seat] = (uint32_t)sql_int(query, 4 + seat);
        valid = valid && read_square(query, 6 + seat, size, &record->opening.starts[seat]);
    }
    return valid;
}

/* On the web page's connection, `tournaments` lacks the hidden ones, and so their games are not
 * found. */
bool games_read(Store *store, int64_t id, GameRecord *record, int64_t *tournament) {
    *record = (GameRecord){0};
    Query *query = sql_query(
        store,
        "SELECT first, second, first_version, second_version, first_seed, second_seed, "
        "first_start, second_start, round, pair, size, winner_seat, reason, detail, "
        "started_ms, ended_ms, plies, tournament, by_withdrawal, given FROM games WHERE id = ? "
        "AND EXISTS (SELECT 1 FROM tournaments WHERE id = tournament)",
        WITH(INTEGER(id)));
    if (!sql_row(store, query))
        return false;
    record->id = id;
    *tournament = sql_int64(query, 17);
    bool valid = read_row(query, record) && read_moves(store, record) &&
                 record->plies == sql_int(query, 16) && record->given >= 0 &&
                 record->given <= record->plies;
    sql_done(query);
    read_evidence(store, record);
    return valid;
}

static void refuse_unknown(const Store *store, int64_t id, Error *error) {
    error_because(error, ERROR_INPUT, CAUSE_NO_SUCH_GAME, "%s has no game %lld", store->path,
                  (long long)id);
}

bool games_find_tournament(Store *store, int64_t id, int64_t *tournament, Error *error) {
    *tournament =
        sql_integer(store, "SELECT tournament FROM games WHERE id = ?", WITH(INTEGER(id)));
    if (!*tournament)
        refuse_unknown(store, id, error);
    return sql_check(store, error);
}

int64_t games_find_played(Store *store, const Tournament *tournament, Fixture fixture,
                          Micros started_at) {
    return sql_integer(
        store,
        "SELECT id FROM games WHERE (tournament, first, second, stage, pair) = (?, ?, ?, ?, ?) "
        "AND voided_by IS NULL AND started_ms = ?",
        WITH(INTEGER(tournament->id), INTEGER(fixture.players[SEAT_FIRST]),
             INTEGER(fixture.players[SEAT_SECOND]),
             INTEGER(tournament_stage(tournament, fixture.round)), INTEGER(fixture.pair),
             INTEGER(started_at / 1000)));
}

bool games_load(Store *store, int64_t id, StoredGame *game, Error *error) {
    *game = (StoredGame){0};
    return games_load_another(store, id, game, error);
}

bool games_load_another(Store *store, int64_t id, StoredGame *game, Error *error) {
    record_free(&game->record);
    free(game->void_note);
    game->void_note = NULL;
    int64_t tournament = 0;
    sql_begin_reading(store);
    bool valid = games_read(store, id, &game->record, &tournament);
    if (valid && tournament != game->tournament.id) {
        tournament_free(&game->tournament);
        tournaments_read(store, tournament, &game->tournament);
    }
    for (Query *query = sql_query(
             store, "SELECT note FROM games g JOIN actions a ON a.id = g.voided_by WHERE g.id = ?",
             WITH(INTEGER(id)));
         sql_row(store, query);) {
        game->record.is_void = true;
        game->void_note = string_copy(sql_string(query, 0));
    }
    for (int seat = 0; seat < SEATS; seat++)
        valid = valid && game->record.fixture.players[seat] >= 0 &&
                game->record.fixture.players[seat] < game->tournament.entrants.count;
    if (!game->record.id)
        refuse_unknown(store, id, error);
    else if (!valid)
        sql_fail_damaged(store, "the game cannot be read");
    return sql_end(store, error);
}

bool games_load_notes(Store *store, GameRecord *record, Error *error) {
    Query *query =
        sql_query(store, "SELECT ply, info FROM infos WHERE game = ? AND ply BETWEEN 1 AND ?",
                  WITH(INTEGER(record->id), INTEGER(record->plies)));
    while (sql_row(store, query))
        record_set_info(record, sql_int(query, 0) - 1, string_copy(sql_string(query, 1)));
    query =
        sql_query(store,
                  "SELECT seat, output, bytes_dropped, exit_status NOT NULL, exit_status FROM logs "
                  "WHERE game = ? AND seat IN (0, 1)",
                  WITH(INTEGER(record->id)));
    while (sql_row(store, query)) {
        GameLog *log = &record->logs[sql_int(query, 0)];
        *log = (GameLog){{0}, sql_int64(query, 2), sql_int(query, 3), sql_int(query, 4)};
        const char *bytes = sqlite3_column_blob(query, 1);
        text_append(&log->text, bytes, (size_t)sqlite3_column_bytes(query, 1));
    }
    return sql_check(store, error);
}

void stored_game_free(StoredGame *game) {
    free(game->void_note);
    record_free(&game->record);
    tournament_free(&game->tournament);
}
