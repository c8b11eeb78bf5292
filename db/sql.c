/*
 * Each statement is prepared once for a store, and found again by the address of its text. SQLite's
 * result codes are put into the user's words here, and the first failure is kept in the store. A
 * commit checks the files before and after, so that success means the rows are where the user
 * looks.
 */
#include "db/sql.h"

#include <assert.h>
#include <string.h>

static void note_failure(Store *store) {
    Error *failure = &store->failure;
    int code = sqlite3_errcode(store->db) & 0xFF, system_code = sqlite3_system_errno(store->db);
    if (code == SQLITE_NOTADB)
        error_set(failure, ERROR_INPUT,
                  "%s is not a Kings Arena database, or its header is damaged. Name another file",
                  store->path);
    else if (code == SQLITE_CORRUPT)
        sql_fail_damaged(store, sqlite3_errmsg(store->db));
    else if (code == SQLITE_BUSY)
        error_set(failure, ERROR_SYSTEM,
                  "%s is locked by another program. End its transaction and try again",
                  store->path);
    else if (code == SQLITE_FULL)
        error_set(failure, ERROR_SYSTEM, "cannot write to %s: the disk is full. Free some space",
                  store->path);
    else if ((code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && system_code)
        error_set(failure, ERROR_SYSTEM, "%s: %s (%s). Check the disk and its free space",
                  store->path, sqlite3_errmsg(store->db), strerror(system_code));
    else if (code == SQLITE_IOERR) /* SQLite does not keep the errno of a failed COMMIT */
        error_set(failure, ERROR_SYSTEM, "%s: %s. Check the disk and its free space", store->path,
                  sqlite3_errmsg(store->db));
    else
        error_set(failure, ERROR_SYSTEM, "%s: %s", store->path, sqlite3_errmsg(store->db));
}

void sql_fail_damaged(Store *store, const char *what) {
    error_set(&store->failure, ERROR_DAMAGE,
              "%s is damaged (%s). Restore a backup, or save what can be saved with the sqlite3 "
              "shell's .recover",
              store->path, what);
}

static Query *prepare(Store *store, const char *sql) {
    FOR_EACH (const Prepared, prepared, &store->prepared)
        if (prepared->sql == sql)
            return prepared->statement;
    Query *query = NULL;
    if (sqlite3_prepare_v3(store->db, sql, -1, SQLITE_PREPARE_PERSISTENT, &query, NULL) ==
        SQLITE_OK)
        LIST_PUSH(&store->prepared, (Prepared){sql, query});
    else
        note_failure(store);
    return query;
}

static int bind_value(Query *query, int place, const SqlValue *value) {
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(query, place, value->integer);
    case SQL_REAL:
        return sqlite3_bind_double(query, place, value->real);
    case SQL_TEXT:
        return sqlite3_bind_text(query, place, value->bytes, -1, SQLITE_STATIC);
    case SQL_BLOB:
        return sqlite3_bind_blob64(query, place, value->bytes, value->length, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(query, place);
    }
}

Query *sql_query(Store *store, const char *sql, const SqlValue *values) {
    Query *query = store->failure.kind ? NULL : prepare(store, sql);
    for (int i = 0; query && i < sqlite3_bind_parameter_count(query); i++) {
        assert(values && values[i].type != SQL_END);
        if (bind_value(query, i + 1, &values[i]) != SQLITE_OK)
            note_failure(store);
    }
    return query;
}

bool sql_row(Store *store, Query *query) {
    int code = store->failure.kind ? SQLITE_DONE : sqlite3_step(query);
    if (code == SQLITE_ROW)
        return true;
    if (code != SQLITE_DONE)
        note_failure(store);
    sql_done(query);
    return false;
}

void sql_done(Query *query) {
    sqlite3_reset(query);
}

int64_t sql_integer(Store *store, const char *sql, const SqlValue *values) {
    Query *query = sql_query(store, sql, values);
    int64_t value = sql_row(store, query) ? sqlite3_column_int64(query, 0) : 0;
    sql_done(query);
    return value;
}

void sql_run(Store *store, const char *sql, const SqlValue *values) {
    sql_integer(store, sql, values);
}

void sql_script(Store *store, const char *sql) {
    if (!store->failure.kind && sqlite3_exec(store->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        note_failure(store);
}

int sql_int(Query *query, int column) {
    return sqlite3_column_int(query, column);
}

int64_t sql_int64(Query *query, int column) {
    return sqlite3_column_int64(query, column);
}

const char *sql_string(Query *query, int column) {
    return (const char *)sqlite3_column_text(query, column);
}

void sql_begin_reading(Store *store) {
    sql_run(store, "BEGIN", NULL);
}

void sql_begin_writing(Store *store) {
    sql_run(store, "BEGIN IMMEDIATE", NULL);
}

bool sql_check(Store *store, Error *error) {
    if (store->files.source == SOURCE_FROZEN)
        files_check(&store->files, &store->failure);
    if (store->failure.kind) {
        /* Whatever the caller concluded from the missing rows, this is the cause. */
        error_clear(error);
        *error = store->failure;
        store->failure = (Error){0};
    }
    return !error->kind;
}

bool sql_end(Store *store, Error *error) {
    bool has_written =
        store->files.writes && sqlite3_txn_state(store->db, "main") == SQLITE_TXN_WRITE;
    /* A commit can start a checkpoint, which would ruin a file that was copied over ours. */
    bool is_lost = has_written && files_are_lost(&store->files);
    if (!error->kind && !is_lost)
        sql_run(store, "COMMIT", NULL);
    if (!sqlite3_get_autocommit(store->db))
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    if (has_written)
        files_check(&store->files, &store->failure);
    return sql_check(store, error);
}
