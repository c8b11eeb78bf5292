/*
 * Opening a database: is it ours, is it sound, and is it in the current format? Only a store that
 * writes upgrades the file, since an older kings cannot open it afterwards. A reader runs the same
 * migrations on a temporary copy. db/files.c looks after the files themselves.
 */
#include "db/store.h"

#include "base/lock.h"
#include "base/unicode.h"
#include "db/sql.h"
#include "referee/causes.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    APPLICATION_ID = 0x4B494E47, /* "KING" */
    /* Reading every page of a larger file would hold up each command by over a second. */
    CHECKED_WHOLE_MIB = 256,
};

static const char SQLITE_MAGIC[] = "SQLite format 3";

static const unsigned char MIGRATION_1[] = {
#include "db/migrations/001.sql.inc"
};
static const unsigned char MIGRATION_2[] = {
#include "db/migrations/002.sql.inc"
};

/* Migration n takes format n - 1 to format n. A released one is never edited. */
static const unsigned char *const MIGRATIONS[] = {MIGRATION_1, MIGRATION_2};

int store_format_version(void) {
    return COUNT_OF(MIGRATIONS);
}

const char *store_sqlite_version(void) {
    return sqlite3_libversion();
}

const char *store_path(const Store *store) {
    return store->path;
}

void store_on_busy(Store *store, bool (*keep_waiting)(void *context, int waited_ms),
                   void *context) {
    store->files.keep_waiting = keep_waiting;
    store->files.waiting_context = context;
}

StoreState store_state(Store *store) {
    if (files_are_lost(&store->files))
        return STORE_LOST;
    return files_are_outdated(&store->files) ? STORE_OUTDATED : STORE_CURRENT;
}

bool store_check_file(Store *store, Error *error) {
    files_check(&store->files, &store->failure);
    return sql_check(store, error);
}

static bool refuse_as_foreign(const Store *store, Error *error) {
    return REFUSE(
        error, "%s is another program's SQLite file, not a Kings Arena database. Name another file",
        store->path);
}

static uint32_t big_endian(const unsigned char *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

/* Comes before any statement, because SQLite would roll back another program's journal, and takes
 * a file of one byte for an empty one. */
static bool check_header(const Store *store, Error *error) {
    enum { SCHEMA_COOKIE_AT = 40, APPLICATION_ID_AT = 68, HEADER_BYTES = 100 };
    unsigned char header[HEADER_BYTES];
    sqlite3_file *file = files_descriptor(&store->files);
    if (store->files.file.st_size == 1)
        return REFUSE(error, "%s is not a Kings Arena database. Name another file", store->path);
    if (file->pMethods->xRead(file, header, sizeof header, 0) != SQLITE_OK ||
        memcmp(header, SQLITE_MAGIC, sizeof SQLITE_MAGIC) != 0)
        return true; /* SQLite will say what is wrong, if anything is */
    uint32_t application = big_endian(header + APPLICATION_ID_AT);
    bool unused = !application && !big_endian(header + SCHEMA_COOKIE_AT);
    return application == APPLICATION_ID || unused || refuse_as_foreign(store, error);
}

/* The file's format: 0 if it is empty. Within a transaction. */
static int read_version(Store *store, Error *error) {
    int64_t application = sql_integer(store, "PRAGMA application_id", NULL);
    int version = (int)sql_integer(store, "PRAGMA user_version", NULL);
    bool empty =
        !application && !version && !sql_integer(store, "SELECT count(*) FROM sqlite_schema", NULL);
    if (!empty && (application != APPLICATION_ID || version < 1))
        refuse_as_foreign(store, error);
    else if (version > store_format_version())
        error_set(error, ERROR_INPUT,
                  "%s has format %d, and this kings reads up to format %d. Use a newer kings",
                  store->path, version, store_format_version());
    return version;
}

static void check_for_damage(Store *store) {
    bool is_small = store->files.file.st_size <= (off_t)CHECKED_WHOLE_MIB << 20;
    Query *check =
        sql_query(store, is_small ? "PRAGMA quick_check(1)" : "PRAGMA quick_check(entrants)", NULL);
    if (sql_row(store, check) && !string_equals(sql_string(check, 0), "ok"))
        sql_fail_damaged(store, "it fails SQLite's quick_check");
    sql_done(check);
}

/* A running referee of an older release would go on writing rows of the old format. */
static void check_for_older_referee(Store *store, Error *error) {
    Query *query = sql_query(store, "SELECT id, name FROM tournaments", NULL);
    while (sql_row(store, query))
        if (store_tournament_is_running(store, sql_int64(query, 0)))
            error_set(error, ERROR_INPUT,
                      "%s must be upgraded first, but an older kings is running %s in it. Let that "
                      "end, or use the same kings",
                      store->path, sql_string(query, 1));
}

/* The SQL function fold(). */
static void fold(sqlite3_context *call, int count, sqlite3_value **values) {
    (void)count;
    const char *name = (const char *)sqlite3_value_text(values[0]);
    sqlite3_result_text(call, name ? unicode_fold(name) : NULL, -1, free);
}

static bool migrate(Store *store, Error *error) {
    sql_begin_writing(store);
    /* Read again under the lock: another referee may have got here first. */
    int version = read_version(store, error);
    if (store->files.writes && version > 0 && version < store_format_version())
        check_for_older_referee(store, error);
    for (; !error->kind && version < store_format_version(); version++) {
        char *stamp = string_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                    APPLICATION_ID, version + 1);
        sql_script(store, (const char *)MIGRATIONS[version]);
        sql_script(store, stamp);
        free(stamp);
    }
    return sql_end(store, error);
}

/* SQLite does not call the busy handler for this switch. */
static bool switch_to_wal(Store *store, Error *error) {
    for (int tries = 0;
         sqlite3_exec(store->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL) == SQLITE_BUSY &&
         files_wait_for_lock(&store->files, tries);)
        tries++;
    /* FULL, so that a game that was announced survives a power cut too. */
    sql_script(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    return sql_check(store, error);
}

static void forget_statements(Store *store) {
    FOR_EACH (Prepared, prepared, &store->prepared)
        sqlite3_finalize(prepared->statement);
    store->prepared.count = 0;
}

static bool copy_to_temporary(Store *store, sqlite3 *target, const char *schema, Error *error) {
    int code = files_copy(&store->files, target, schema);
    if (code != SQLITE_OK)
        error_set(error, ERROR_SYSTEM,
                  "cannot make a temporary copy of %s: %s. TMPDIR must name a folder with room "
                  "for one",
                  store->path, sqlite3_errstr(code));
    return sql_check(store, error);
}

/* SQLite keeps a database with no name in a temporary file, which it unlinks at once. */
static bool switch_to_copy(Store *store, Error *error) {
    sqlite3 *copy = NULL;
    sqlite3_open_v2("", &copy, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
    if (!copy_to_temporary(store, memory_check(copy), "main", error)) {
        sqlite3_close(copy);
        return false;
    }
    forget_statements(store);
    sqlite3_close(store->db);
    store->db = store->files.db = copy;
    store->files.source = SOURCE_COPY;
    return true;
}

static bool has_log(Store *store) {
    /* A file that has just been put in WAL mode gets its log at the next read. */
    sql_run(store, "PRAGMA user_version", NULL);
    return sql_integer(store, "SELECT journal_mode = 'wal' FROM pragma_journal_mode", NULL);
}

static bool prepare_file(Store *store, StoreAccess access, Error *error) {
    if (!files_open(&store->files, access == STORE_CREATE, error) || !check_header(store, error) ||
        !files_arrange(&store->files, error))
        return false;
    store->db = store->files.db;
    /* Closing a file that we refuse must not fold its owner's log into it. */
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, store->files.log.st_size > 0,
                      NULL);
    sqlite3_busy_handler(store->db, files_wait_for_lock, &store->files);
    sql_begin_reading(store);
    int version = read_version(store, error);
    if (!error->kind && version == 0 && access != STORE_CREATE)
        error_because(error, ERROR_INPUT, CAUSE_NO_GAMES_YET, "%s holds no games yet", store->path);
    bool is_old = version < store_format_version();
    if (!error->kind && version > 0 && (store->files.writes || is_old))
        check_for_damage(store);
    if (!sql_end(store, error))
        return false;
    /* A frozen store holds no lock, so it would take itself for the last user of the log. */
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE,
                      store->files.source == SOURCE_FROZEN, NULL);
    if (is_old && !store->files.writes && !switch_to_copy(store, error))
        return false;
    sqlite3_create_function(store->db, "fold", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, fold,
                            NULL, NULL);
    if (is_old && !migrate(store, error))
        return false;
    if (store->files.writes && !switch_to_wal(store, error))
        return false;
    if (store->files.source == SOURCE_LIVE && has_log(store))
        files_watch(&store->files);
    return sql_check(store, error);
}

Store *store_open(const char *path, StoreAccess access, Error *error) {
    if (stat(path, &(struct stat){0}) != 0 && (errno != ENOENT || access != STORE_CREATE)) {
        error_because(error, ERROR_INPUT, CAUSE_NO_DATABASE, "cannot open the database %s: %s",
                      path, strerror(errno));
        return NULL;
    }
    Store *store = NEW(Store);
    *store = (Store){.path = string_copy(path), .lock_file = -1};
    store->files = (Files){.path = store->path, .writes = access != STORE_READ, .handle = -1};
    if (!error->kind && prepare_file(store, access, error))
        return store;
    store_close(store);
    return NULL;
}

bool store_attach_for_reading(Store *store, const char *path, const char *schema, Error *error) {
    Store *input = store_open(path, STORE_READ, error);
    if (!input)
        return false;
    check_for_damage(input);
    if (sql_check(input, error)) {
        sql_run(store, "ATTACH '' AS ?", WITH(STRING(schema)));
        if (sql_check(store, error) && !copy_to_temporary(input, store->db, schema, error))
            sql_run(store, "DETACH ?", WITH(STRING(schema)));
    }
    store_close(input);
    return sql_check(store, error);
}

/* The file's name has its links resolved, so every route leads to one lock file. Caller frees. */
static char *lock_file_name(const Store *store) {
    return string_format("%s-lock", store->files.name);
}

char *store_bulletin_file(const Store *store, int64_t tournament) {
    return string_format("%s-live-%lld", store->files.name, (long long)tournament);
}

bool store_lock_tournament(Store *store, int64_t tournament, Error *error) {
    char *path = lock_file_name(store), *name = string_format("%lld", (long long)tournament);
    if (store->lock_file < 0)
        store->lock_file = lock_file_open(path, error);
    if (store->lock_file >= 0 && !lock_take(store->lock_file, name))
        error_set(error, ERROR_INPUT, "another referee (%s) is already running this tournament",
                  lock_holder(store->lock_file, name).text);
    /* The last bulletin of a referee that was killed must not pass for ours. */
    char *bulletin = store_bulletin_file(store, tournament);
    if (!error->kind)
        unlink(bulletin);
    free(bulletin);
    free(name);
    free(path);
    return !error->kind;
}

void store_unlock_tournament(Store *store, int64_t tournament) {
    char *name = string_format("%lld", (long long)tournament);
    lock_release(store->lock_file, name);
    free(name);
}

bool store_tournament_is_running(Store *store, int64_t tournament) {
    char *path = lock_file_name(store), *name = string_format("%lld", (long long)tournament);
    /* A reader makes no lock file and keeps none open, since it may be deleted between runs. */
    bool is_own = store->lock_file >= 0;
    int file =
        is_own ? store->lock_file : open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    bool running = file >= 0 && lock_is_held(file, name);
    if (file >= 0 && !is_own)
        close(file);
    free(name);
    free(path);
    return running;
}

void store_close(Store *store) {
    if (!store)
        return;
    forget_statements(store);
    files_close(&store->files);
    /* Before the locks go, after which another referee may make a file of the same name. */
    FOR_EACH (char *, path, &store->scratch_files.list)
        unlink(*path);
    names_free(&store->scratch_files);
    if (store->lock_file >= 0)
        close(store->lock_file);
    error_clear(&store->failure);
    free(store->prepared.items);
    free(store->path);
    free(store);
}
