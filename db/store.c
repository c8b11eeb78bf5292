#include "db/sql.h"

#include "referee/base/lock.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    APPLICATION_ID = 0x4B494E47, /* "KING" */
    BUSY_STEP_MS = 10,
    BUSY_PATIENCE_MS = 60000,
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
    store->keep_waiting = keep_waiting;
    store->waiting_context = context;
}

static int on_busy(void *context, int tries) {
    Store *store = context;
    int waited_ms = LESSER(tries, INT32_MAX / BUSY_STEP_MS) * BUSY_STEP_MS;
    sqlite3_sleep(BUSY_STEP_MS);
    return store->keep_waiting ? store->keep_waiting(store->waiting_context, waited_ms)
                               : waited_ms < BUSY_PATIENCE_MS;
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
 * a file of one byte for an empty one. It reads through SQLite's descriptor: closing one of our own
 * would drop this process's locks on the file. */
static bool check_header(const Store *store, off_t size, Error *error) {
    enum { SCHEMA_COOKIE_AT = 40, APPLICATION_ID_AT = 68, HEADER_BYTES = 100 };
    unsigned char header[HEADER_BYTES];
    sqlite3_file *file = NULL;
    if (size == 1)
        return REFUSE(error, "%s is not a Kings Arena database. Name another file", store->path);
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    if (!file || !file->pMethods ||
        file->pMethods->xRead(file, header, sizeof header, 0) != SQLITE_OK ||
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

static void check_for_damage(Store *store, off_t size) {
    Query *check =
        sql_query(store,
                  size <= (off_t)CHECKED_WHOLE_MIB << 20 ? "PRAGMA quick_check(1)"
                                                         : "PRAGMA quick_check(entrants)",
                  NULL);
    if (sql_row(store, check) && !string_equals(sql_string(check, 0), "ok"))
        sql_fail_damaged(store, "it fails SQLite's quick_check");
    sql_done(check);
}

static bool migrate(Store *store, Error *error) {
    sql_begin_writing(store);
    /* Read again under the lock: another referee may have got here first. */
    for (int version = read_version(store, error); !error->kind && version < store_format_version();
         version++) {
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
         on_busy(store, tries);)
        tries++;
    /* FULL, so that a game that was announced survives a power cut too. */
    sql_script(store, "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    return sql_check(store, error);
}

static bool has_write_ahead_log(const Store *store) {
    char *path = string_format("%s-wal", store->path);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static bool prepare_file(Store *store, StoreAccess access, off_t size, Error *error) {
    /* Closing a file that we refuse must not fold its owner's log into it. */
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_write_ahead_log(store),
                      NULL);
    sqlite3_busy_handler(store->db, on_busy, store);
    sql_begin_reading(store);
    int version = read_version(store, error);
    if (!error->kind && version == 0 && access != STORE_CREATE)
        error_set(error, ERROR_INPUT, "%s holds no games yet. Play some with kings run",
                  store->path);
    bool will_write = access != STORE_READ || version < store_format_version();
    if (!error->kind && version > 0 && will_write)
        check_for_damage(store, size);
    if (!sql_end(store, error))
        return false;
    sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false, NULL);
    if (version < store_format_version() && !migrate(store, error))
        return false;
    return access == STORE_READ || switch_to_wal(store, error);
}

char *store_plain_path(const char *path) {
    return string_format("%s%s", *path == '/' ? "" : "./", path);
}

Store *store_open(const char *path, StoreAccess access, Error *error) {
    struct stat file = {0};
    if (stat(path, &file) != 0 && (errno != ENOENT || access != STORE_CREATE)) {
        error_set(
            error, ERROR_INPUT,
            "cannot open the database %s: %s. Play some games with kings run, or name another file",
            path, strerror(errno));
        return NULL;
    }
    Store *store = NEW(Store);
    *store = (Store){.path = string_copy(path), .lock_file = -1};
    char *plain = store_plain_path(path);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (access == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(plain, &store->db, flags, NULL) != SQLITE_OK)
        error_set(error, ERROR_INPUT, "cannot open the database %s: %s", path,
                  strerror(sqlite3_system_errno(store->db)));
    free(plain);
    if (!error->kind && check_header(store, file.st_size, error) &&
        prepare_file(store, access, file.st_size, error))
        return store;
    store_close(store);
    return NULL;
}

static bool open_lock_file(Store *store, Error *error) {
    if (store->lock_file >= 0)
        return true;
    /* SQLite's name for the file has its links resolved, so every route leads to one lock file. */
    char *path = string_format("%s-lock", sqlite3_db_filename(store->db, "main"));
    store->lock_file = lock_file_open(path, error);
    free(path);
    return store->lock_file >= 0;
}

bool store_lock_tournament(Store *store, int64_t tournament, Error *error) {
    char *name = string_format("%lld", (long long)tournament);
    if (open_lock_file(store, error) && !lock_take(store->lock_file, name))
        error_set(error, ERROR_INPUT, "another referee (%s) is already running this tournament",
                  lock_holder(store->lock_file, name).text);
    free(name);
    return !error->kind;
}

bool store_tournament_is_running(Store *store, int64_t tournament) {
    char *name = string_format("%lld", (long long)tournament);
    Error unknown = {0};
    bool running = open_lock_file(store, &unknown) && lock_is_held(store->lock_file, name);
    error_clear(&unknown);
    free(name);
    return running;
}

void store_close(Store *store) {
    if (!store)
        return;
    FOR_EACH (Prepared, prepared, &store->prepared)
        sqlite3_finalize(prepared->statement);
    sqlite3_close(store->db);
    if (store->lock_file >= 0)
        close(store->lock_file);
    error_clear(&store->failure);
    free(store->prepared.items);
    free(store->path);
    free(store);
}
