/*
 * A database in WAL mode is three files: the file itself, a log of the latest commits (-wal), and
 * an index of that log (-shm). SQLite makes the last two for whoever opens it first, even to read,
 * and pairs them with the file by name alone. This module deals with the two troubles that follow.
 *
 * A log made by another user would lock the owner out, and none can be made in a read-only folder.
 * So a reader who is not the owner, or cannot write, is a guest. A guest uses the log if there is
 * one. Otherwise nobody is writing, so it reads the file as it lies, and then checks that the file
 * has not changed.
 *
 * SQLite goes on committing to a file that was moved, deleted or replaced, and leaves the log under
 * the old name. So a writer looks at its files on both sides of each commit. If they are lost, it
 * puts what it had committed where the user can find it, and fails.
 */
#define _GNU_SOURCE /* NOLINT: the C library's switch for O_PATH */

#include "db/files.h"

#include "db/sql.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    /* Takes in the root page of every table, so two databases with games differ within it. */
    HEAD_BYTES = 128 * 1024,
    /* Long enough for the web page's usual query to end. A slower reader is not waited for. */
    CHECKPOINT_PATIENCE_MS = 250,
};

static struct stat status_of(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? status : (struct stat){0};
}

static bool exists(const char *path) {
    return access(path, F_OK) == 0;
}

static bool is_at(const char *path, const struct stat *known) {
    struct stat now = status_of(path);
    return now.st_nlink > 0 && now.st_dev == known->st_dev && now.st_ino == known->st_ino;
}

/* An empty file counts the same as a missing one, since any reader makes an empty log. */
static bool has_changed(const char *path, const struct stat *known) {
    struct stat now = status_of(path);
    return now.st_size != known->st_size ||
           (now.st_size > 0 && (now.st_mtim.tv_sec != known->st_mtim.tv_sec ||
                                now.st_mtim.tv_nsec != known->st_mtim.tv_nsec));
}

sqlite3_file *files_descriptor(const Store *store) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(store->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    assert(file && file->pMethods);
    return file;
}

int files_copy(Store *store, sqlite3 *target, const char *schema) {
    sqlite3_backup *backup = sqlite3_backup_init(target, schema, store->db, "main");
    if (!backup)
        return sqlite3_errcode(target);
    int code = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    return code == SQLITE_DONE ? SQLITE_OK : code;
}

/* Opening */

bool files_find(Store *store, Error *error) {
    Files *files = &store->files;
    files->name = string_copy(sqlite3_db_filename(store->db, "main"));
    files->log_name = string_format("%s-wal", files->name);
    files->index_name = string_format("%s-shm", files->name);
    /* O_PATH, because closing any other kind of descriptor would drop SQLite's locks. */
    files->handle = open(files->name, O_PATH | O_CLOEXEC);
    if (files->handle < 0 || fstat(files->handle, &files->file) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot open the database %s: %s", store->path,
                    strerror(errno));
    files->log = status_of(files->log_name);
    return true;
}

/* Why this user cannot write the file or make a log beside it, as an errno, or 0. */
static int obstacle_to_writing(const Files *files) {
    char *copy = string_copy(files->name);
    bool can_write = access(files->name, W_OK) == 0 &&
                     (exists(files->log_name) || access(dirname(copy), W_OK) == 0);
    int obstacle = can_write ? 0 : errno;
    free(copy);
    return obstacle;
}

/* Everyone who has the file open in WAL mode holds a shared lock on it. So if an exclusive lock can
 * be had, an index or an empty log is left over, from another user's sqlite3 or from a former file
 * of this name. Neither holds any data. */
static void remove_leftovers(Store *store) {
    const Files *files = &store->files;
    if (!exists(files->log_name) && !exists(files->index_name))
        return;
    sqlite3_file *file = files_descriptor(store);
    int code = file->pMethods->xLock(file, SQLITE_LOCK_SHARED);
    if (code == SQLITE_OK)
        code = file->pMethods->xLock(file, SQLITE_LOCK_EXCLUSIVE);
    if (code == SQLITE_OK) {
        unlink(files->index_name);
        if (status_of(files->log_name).st_size == 0)
            unlink(files->log_name);
    }
    file->pMethods->xUnlock(file, SQLITE_LOCK_NONE);
}

static bool check_side_file(const Store *store, const char *name, Error *error) {
    if (access(name, W_OK) == 0 || errno != EACCES)
        return true;
    return FAIL(error, ERROR_SYSTEM,
                "cannot write to %s, because %s belongs to user %u and is not writable. Have that "
                "user close the database, and make the file writable or, if it is empty, delete it",
                store->path, name, (unsigned)status_of(name).st_uid);
}

/* `options` are the parameters of an SQLite URI. */
static bool reconnect_to_read(Store *store, const char *options, Error *error) {
    Text uri = {0};
    text_add(&uri, "file://");
    for (const char *byte = store->files.name; *byte; byte++)
        text_format(&uri, strchr("%?#", *byte) ? "%%%02X" : "%c", *byte);
    text_format(&uri, "?%s", options);
    sqlite3_close(store->db);
    int code = sqlite3_open_v2(uri.bytes, &store->db,
                               SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, NULL);
    text_free(&uri);
    return code == SQLITE_OK || REFUSE(error, "cannot open the database %s: %s", store->path,
                                       strerror(sqlite3_system_errno(store->db)));
}

static bool has_rollback_journal(const Files *files) {
    char *name = string_format("%s-journal", files->name);
    bool found = exists(name);
    free(name);
    return found;
}

static bool connect_as_guest(Store *store, Error *error) {
    Files *files = &store->files;
    if (!reconnect_to_read(store, "readonly_shm=1", error))
        return false;
    /* Without this lock the owner could close and remove the log once we had seen it, and SQLite
     * would then make one of ours. The first statement takes the lock over. */
    sqlite3_file *file = files_descriptor(store);
    for (int tries = 0; file->pMethods->xLock(file, SQLITE_LOCK_SHARED) == SQLITE_BUSY; tries++)
        if (!sql_wait_for_lock(store, tries))
            return FAIL(error, ERROR_SYSTEM,
                        "%s is locked by another program. End its transaction and try again",
                        store->path);
    if ((exists(files->log_name) && exists(files->index_name)) || has_rollback_journal(files))
        return true;
    files->source = SOURCE_FROZEN;
    fstat(files->handle, &files->file);
    files->log = status_of(files->log_name);
    if (files->log.st_size == 0)
        return reconnect_to_read(store, "immutable=1", error);
    /* A log that was copied without its index. In exclusive mode SQLite builds the index in memory,
     * and under unix-none that mode locks nobody out. */
    if (!reconnect_to_read(store, "vfs=unix-none", error))
        return false;
    sql_script(store, "PRAGMA locking_mode = EXCLUSIVE");
    return sql_check(store, error);
}

bool files_arrange(Store *store, Error *error) {
    const Files *files = &store->files;
    int obstacle = obstacle_to_writing(files);
    /* SQLite gives the files that root makes to the database's owner. */
    bool is_owner = geteuid() == files->file.st_uid || geteuid() == 0;
    if (!store->writes && (obstacle || !is_owner))
        return connect_as_guest(store, error);
    if (obstacle)
        return FAIL(error, ERROR_SYSTEM,
                    "cannot write to %s or its folder: %s. Get write access, or work on a copy",
                    store->path, strerror(obstacle));
    remove_leftovers(store);
    return !store->writes || (check_side_file(store, files->log_name, error) &&
                              check_side_file(store, files->index_name, error));
}

/* Watching */

/* From the header of the index, which every version of SQLite lays out alike so as to share it. */
static Checkpoints read_checkpoints(sqlite3_file *file) {
    enum { REGION_BYTES = 32768, SALT = 8, BACKFILLED = 24, BACKFILL_ATTEMPTED = 32 };
    volatile void *region = NULL;
    file->pMethods->xShmMap(file, 0, REGION_BYTES, false, &region);
    const volatile uint32_t *words = region;
    if (!words)
        return (Checkpoints){0};
    file->pMethods->xShmBarrier(file);
    Checkpoints now = {.salt = words[SALT], .frames_moved = words[BACKFILLED]};
    now.is_at_rest = words[BACKFILL_ATTEMPTED] == now.frames_moved;
    return now;
}

/* `cp` onto the file keeps its identity. But only a checkpoint may write to a file in WAL mode, so
 * a change with no checkpoint since the last look is someone else's. */
static void look_for_overwriting(Store *store) {
    Files *files = &store->files;
    sqlite3_file *file = files_descriptor(store);
    char *head = NEW_ARRAY(char, HEAD_BYTES);
    Checkpoints earlier = files->checkpoints;
    files->checkpoints = read_checkpoints(file);
    int code = file->pMethods->xRead(file, head, HEAD_BYTES, 0);
    Checkpoints later = read_checkpoints(file);
    if (code != SQLITE_OK && code != SQLITE_IOERR_SHORT_READ)
        files->checkpoints.is_at_rest = false; /* this look proves nothing, now or next time */
    bool none_ran = earlier.is_at_rest && files->checkpoints.is_at_rest && later.is_at_rest &&
                    earlier.salt == later.salt && earlier.frames_moved == later.frames_moved;
    if (none_ran && memcmp(head, files->head, HEAD_BYTES) != 0)
        files->is_overwritten = true;
    free(files->head);
    files->head = head;
}

void files_watch(Store *store) {
    Files *files = &store->files;
    if (files->source != SOURCE_LIVE)
        return;
    /* A file that has just been put in WAL mode gets its log at the next read. */
    sql_run(store, "PRAGMA user_version", NULL);
    Query *mode = sql_query(store, "PRAGMA journal_mode", NULL);
    files->has_log = sql_row(store, mode) && string_equals(sql_string(mode, 0), "wal");
    sql_done(mode);
    if (!files->has_log)
        return;
    files->log = status_of(files->log_name);
    files->index = status_of(files->index_name);
    look_for_overwriting(store);
}

static StoreState look_at_files(Store *store) {
    Files *files = &store->files;
    if (files->has_log)
        look_for_overwriting(store);
    if (files->is_lost || files->is_overwritten || !is_at(store->path, &files->file))
        return STORE_LOST;
    if (files->has_log) {
        bool is_whole =
            is_at(files->log_name, &files->log) && is_at(files->index_name, &files->index);
        return is_whole ? STORE_CURRENT : STORE_LOST;
    }
    if (has_changed(store->path, &files->file))
        return files->source == SOURCE_FROZEN ? STORE_LOST : STORE_OUTDATED;
    return has_changed(files->log_name, &files->log) ? STORE_OUTDATED : STORE_CURRENT;
}

StoreState store_state(Store *store) {
    StoreState state = look_at_files(store);
    /* For good, even if the file comes back: a commit may have been dropped on this answer. */
    store->files.is_lost = state == STORE_LOST;
    return state;
}

/* Saving a lost file's games */

/* Moves the whole log into the file, through descriptors that are good whatever the names are. */
static bool empty_log(Store *store) {
    sqlite3_busy_timeout(store->db, CHECKPOINT_PATIENCE_MS);
    int code = sqlite3_wal_checkpoint_v2(store->db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_handler(store->db, sql_wait_for_lock, store);
    return code == SQLITE_OK;
}

/* Gives the file's present name, once all its commits are with it. NULL if it has no name left. */
static char *complete_moved_file(Store *store) {
    const Files *files = &store->files;
    char *link = string_format("/proc/self/fd/%d", files->handle);
    char *place = realpath(link, NULL);
    free(link);
    /* NFS and FUSE keep a deleted file under a hidden name, but only until it is closed. */
    bool is_complete = place && is_at(place, &files->file) && strrchr(place, '/')[1] != '.';
    if (is_complete && !empty_log(store)) {
        /* A slow reader still needs the log, so the log follows the file. */
        char *log_name = string_format("%s-wal", place);
        is_complete = is_at(files->log_name, &files->log) && rename(files->log_name, log_name) == 0;
        free(log_name);
    }
    if (is_complete)
        return place;
    free(place);
    return NULL;
}

/* A move to another disk is a copy and a deletion, and that copy lacks what was in the log. So even
 * a deleted file is worth saving. Gives the new file's name, or NULL. */
static char *write_rescue_copy(Store *store) {
    char *name = string_format("%s-rescued-XXXXXX", store->files.name);
    int file = mkstemp(name);
    if (file < 0) {
        free(name);
        return NULL;
    }
    fchmod(file, (store->files.file.st_mode & ACCESSPERMS) | S_IWUSR);
    close(file);
    sqlite3 *copy = NULL;
    int code = sqlite3_open_v2(name, &copy, SQLITE_OPEN_READWRITE, NULL);
    if (code == SQLITE_OK)
        code = files_copy(store, copy, "main");
    sqlite3_close(copy);
    if (code == SQLITE_OK)
        return name;
    unlink(name);
    free(name);
    return NULL;
}

/* SQLite would apply our log to whatever file has the name next. */
static void remove_log(const Files *files) {
    if (is_at(files->log_name, &files->log))
        unlink(files->log_name);
    if (is_at(files->index_name, &files->index))
        unlink(files->index_name);
}

static void rescue(Store *store) {
    Files *files = &store->files;
    char *place = files->is_overwritten ? NULL : complete_moved_file(store);
    if (!place && !files->is_overwritten)
        place = write_rescue_copy(store);
    bool name_is_taken = exists(files->name) && !is_at(files->name, &files->file);
    bool is_in_place = is_at(files->name, &files->file) && !files->is_overwritten;
    if (!is_in_place && (place || name_is_taken || files->is_overwritten))
        remove_log(files);
    Text message = {0};
    text_format(&message, "%s %s while it was in use. ", store->path,
                files->is_overwritten ? "was overwritten"
                : is_in_place         ? "or its -wal or -shm file was moved or deleted"
                : name_is_taken       ? "was replaced"
                                      : "was moved or deleted");
    if (place) {
        text_format(&message, "Every game stored so far is in %s. To carry on: kings resume --db ",
                    place);
        text_add_shell_word(&message, place);
    } else {
        text_add(&message, "Its games could not be saved. Restore a backup, or start again");
    }
    files->loss = (Error){ERROR_SYSTEM, text_take(&message)};
    free(place);
}

void files_check(Store *store) {
    Error *loss = &store->files.loss;
    if (store_state(store) != STORE_LOST)
        return;
    if (store->writes && !loss->kind)
        rescue(store);
    error_set(loss, ERROR_SYSTEM, "%s changed while it was being read. Try again", store->path);
    /* Whatever else has failed, this is the cause. */
    error_clear(&store->failure);
    error_set(&store->failure, loss->kind, "%s", loss->message);
}

void files_leave(Store *store) {
    const Files *files = &store->files;
    if (!files->has_log)
        return;
    /* On closing, SQLite would write our log into a stranger's file, or delete a stranger's log. */
    if (store_state(store) == STORE_LOST)
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    /* SQLite does this only for the last user to close. But someone who moves or copies the file
     * while kings serve has it open expects it to hold every game. */
    if (store->writes && !files->is_overwritten && !files->loss.kind)
        empty_log(store);
}

void files_free(Files *files) {
    if (files->handle >= 0)
        close(files->handle);
    error_clear(&files->loss);
    free(files->head);
    free(files->name);
    free(files->log_name);
    free(files->index_name);
}
