/*
 * Running SQL, for the files of db/ alone. The first failure sticks: later statements do nothing
 * and return no rows, until sql_end() or sql_check() reports it. So callers check once, at the end.
 */
#pragma once

#include "base/names.h"
#include "db/files.h"

#include <sqlite3.h>

typedef struct {
    const char *sql;
    sqlite3_stmt *statement;
} Prepared;

typedef struct Store {
    Files files;
    sqlite3 *db; /* the connection that `files` owns */
    char *path;
    LIST(Prepared) prepared;
    Error failure;
    int lock_file;       /* -1 until needed */
    Names scratch_files; /* are deleted when it is closed */
} Store;

typedef struct {
    enum { SQL_END, SQL_NULL, SQL_INTEGER, SQL_REAL, SQL_TEXT, SQL_BLOB } type;
    int64_t integer;
    double real;
    const char *bytes; /* borrowed until the statement is done; NULL binds NULL */
    size_t length;
} SqlValue;

#define INTEGER(value)                                                                             \
    { SQL_INTEGER, .integer = (int64_t)(value) }
#define INTEGER_IF(present, value)                                                                 \
    { (present) ? SQL_INTEGER : SQL_NULL, .integer = (int64_t)(value) }
#define REAL(value)                                                                                \
    { SQL_REAL, .real = (value) }
#define REAL_IF(present, value)                                                                    \
    { (present) ? SQL_REAL : SQL_NULL, .real = (value) }
#define STRING(value)                                                                              \
    { SQL_TEXT, .bytes = (value) }
#define BLOB(text)                                                                                 \
    { SQL_BLOB, .bytes = text_string(text), .length = (text)->length }
/* The parameters ?1, ?2 and so on; a statement may leave the last ones unused. NULL for none. */
#define WITH(...) ((const SqlValue[]){__VA_ARGS__, {SQL_END, .integer = 0}})

typedef sqlite3_stmt Query;

/* `sql` must be a constant, since its address is the key to the prepared statement. */
Query *sql_query(Store *store, const char *sql, const SqlValue *values);
/* Steps to the next row. A caller that stops before the last calls sql_done(). */
bool sql_row(Store *store, Query *query);
void sql_done(Query *query);
void sql_run(Store *store, const char *sql, const SqlValue *values);
/* The first column of the first row, or 0. */
int64_t sql_integer(Store *store, const char *sql, const SqlValue *values);
/* Several statements, with no parameters. */
void sql_script(Store *store, const char *sql);

int sql_int(Query *query, int column);
int64_t sql_int64(Query *query, int column);
/* NULL for NULL. Valid until the next row. */
const char *sql_string(Query *query, int column);

/* A transaction that reads one state of the database. */
void sql_begin_reading(Store *store);
/* One that takes the write lock first: upgrading a reader would fail at once if another wrote. */
void sql_begin_writing(Store *store);
/* Commits, unless a statement failed or `error` is set, in which case it rolls back. True means
 * that what was written is in the file that the store's path names. */
bool sql_end(Store *store, Error *error);
/* Reports a failure, outside a transaction or without ending it. */
bool sql_check(Store *store, Error *error);
/* Fails the store, for a stored value that `kings` cannot have written. */
void sql_fail_damaged(Store *store, const char *what);
