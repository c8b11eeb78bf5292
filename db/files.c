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

#include "base/memory.h"
#include "referee/causes.h"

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
    BUSY_STEP_MS = 10,
    BUSY_PATIENCE_MS = 60000,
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

sqlite3_file *files_descriptor(const Files *files) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(files->db, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    assert(file && file->pMethods);
    return file;
}

int files_copy(Files *files, sqlite3 *target, const char *schema) {
    sqlite3_backup *backup = sqlite3_backup_init(target, schema, files->db, "main");
    if (!backup)
        return sqlite3_errcode(target);
    int code = sqlite3_backup_step(backup, -1);
    sqlite3_backup_finish(backup);
    return code == SQLITE_DONE ? SQLITE_OK : code;
}

int files_wait_for_lock(void *context, int tries) {
    Files *files = context;
    int waited_ms = LESSER(tries, INT32_MAX / BUSY_STEP_MS) * BUSY_STEP_MS;
    sqlite3_sleep(BUSY_STEP_MS);
    return files->keep_waiting ? files->keep_waiting(files->waiting_context, waited_ms)
                               : waited_ms < BUSY_PATIENCE_MS;
}

/* Opening */

static bool connect_to(Files *files, const char *name, int flags, Error *error) {
    sqlite3_close(files->db);
    if (sqlite3_open_v2(name, &files->db, flags | SQLITE_OPEN_NOMUTEX, NULL) == SQLITE_OK)
        return true;
    return REFUSE(error, "cannot open the database %s: %s", files->path,
                  strerror(sqlite3_system_errno(files->db)));
}

bool files_open(Files *files, bool may_create, Error *error) {
    /* With "./" before it, SQLite cannot take the path for ":memory:" or a URI. */
    char *plain = string_format("%s%s", *files->path == '/' ? "" : "./", files->path);
    bool is_open = connect_to(files, plain,
                              SQLITE_OPEN_READWRITE | (may_create ? SQLITE_OPEN_CREATE : 0), error);
    free(plain);
    if (!is_open)
        return false;
    files->name = string_copy(sqlite3_db_filename(files->db, "main"));
    files->log_name = string_format("%s-wal", files->name);
    files->index_name = string_format("%s-shm", files->name);
    /* O_PATH, because closing any other kind of descriptor would drop SQLite's locks. */
    files->handle = open(files->name, O_PATH | O_CLOEXEC);
    if (files->handle < 0 || fstat(files->handle, &files->file) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot open the database %s: %s", files->path,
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
static void remove_leftovers(Files *files) {
    if (!exists(files->log_name) && !exists(files->index_name))
        return;
    sqlite3_file *file = files_descriptor(files);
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

static bool check_side_file(const Files *files, const char *name, Error *error) {
    if (access(name, W_OK) == 0 || errno != EACCES)
        return true;
    return FAIL(error, ERROR_SYSTEM,
                "cannot write to %s, because %s belongs to user %u and is not writable. Have that "
                "user close the database, and make the file writable or, if it is empty, delete it",
                files->path, name, (unsigned)status_of(name).st_uid);
}

/* `options` are the parameters of an SQLite URI. */
static bool reconnect_to_read(Files *files, const char *options, Error *error) {
    Text uri = {0};
    text_add(&uri, "file://");
    for (const char *byte = files->name; *byte; byte++)
        text_format(&uri, strchr("%?#", *byte) ? "%%%02X" : "%c", *byte);
    text_format(&uri, "?%s", options);
    bool is_open = connect_to(files, uri.bytes, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, error);
    text_free(&uri);
    return is_open;
}

static bool has_rollback_journal(const Files *files) {
    char *name = string_format("%s-journal", files->name);
    bool found = exists(name);
    free(name);
    return found;
}

static bool connect_as_guest(Files *files, Error *error) {
    if (!reconnect_to_read(files, "readonly_shm=1", error))
        return false;
    /* Without this lock the owner could close and remove the log once we had seen it, and SQLite
     * would then make one of ours. The first statement takes the lock over. */
    sqlite3_file *file = files_descriptor(files);
    for (int tries = 0; file->pMethods->xLock(file, SQLITE_LOCK_SHARED) == SQLITE_BUSY; tries++)
        if (!files_wait_for_lock(files, tries))
            return FAIL(error, ERROR_SYSTEM,
                        "%s is locked by another program. End its transaction and try again",
                        files->path);
    if ((exists(files->log_name) && exists(files->index_name)) || has_rollback_journal(files))
        return true;
    files->source = SOURCE_FROZEN;
    fstat(files->handle, &files->file);
    files->log = status_of(files->log_name);
    if (files->log.st_size == 0)
        return reconnect_to_read(files, "immutable=1", error);
    /* A log that was copied without its index. In exclusive mode SQLite builds the index in memory,
     * and under unix-none that mode locks nobody out. */
    if (!reconnect_to_read(files, "vfs=unix-none", error))
        return false;
    return sqlite3_exec(files->db, "PRAGMA locking_mode = EXCLUSIVE", NULL, NULL, NULL) ==
               SQLITE_OK ||
           FAIL(error, ERROR_SYSTEM, "%s: %s", files->path, sqlite3_errmsg(files->db));
}

bool files_arrange(Files *files, Error *error) {
    int obstacle = obstacle_to_writing(files);
    /* SQLite gives the files that root makes to the database's owner. */
    bool is_owner = geteuid() == files->file.st_uid || geteuid() == 0;
    if (!files->writes && (obstacle || !is_owner))
        return connect_as_guest(files, error);
    if (obstacle)
        return FAIL(error, ERROR_SYSTEM,
                    "cannot write to %s or its folder: %s. Get write access, or work on a copy",
                    files->path, strerror(obstacle));
    remove_leftovers(files);
    return !files->writes || (check_side_file(files, files->log_name, error) &&
                              check_side_file(files, files->index_name, error));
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
static void look_for_overwriting(Files *files) {
    sqlite3_file *file = files_descriptor(files);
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

void files_watch(Files *files) {
    assert(files->source == SOURCE_LIVE);
    files->has_log = true;
    files->log = status_of(files->log_name);
    files->index = status_of(files->index_name);
    look_for_overwriting(files);
}

bool files_are_lost(Files *files) {
    if (files->has_log)
        look_for_overwriting(files);
    bool lacks_log = files->has_log && !(is_at(files->log_name, &files->log) &&
                                         is_at(files->index_name, &files->index));
    bool changed_unlocked =
        files->source == SOURCE_FROZEN && has_changed(files->path, &files->file);
    /* They stay lost even if the file comes back, since a commit may have been dropped by now. */
    files->is_lost |=
        lacks_log || changed_unlocked || files->is_overwritten || !is_at(files->path, &files->file);
    return files->is_lost;
}

bool files_are_outdated(const Files *files) {
    return !files->has_log &&
           (has_changed(files->path, &files->file) || has_changed(files->log_name, &files->log));
}

/* Saving a lost file's games */

/* Moves the whole log into the file, through descriptors that are good whatever the names are. */
static bool empty_log(Files *files) {
    sqlite3_busy_timeout(files->db, CHECKPOINT_PATIENCE_MS);
    int code = sqlite3_wal_checkpoint_v2(files->db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_handler(files->db, files_wait_for_lock, files);
    return code == SQLITE_OK;
}

/* Gives the file's present name, once all its commits are with it. NULL if it has no name left. */
static char *complete_moved_file(Files *files) {
    char *link = string_format("/proc/self/fd/%d", files->handle);
    char *place = realpath(link, NULL);
    free(link);
    /* NFS and FUSE keep a deleted file under a hidden name, but only until it is closed. */
    bool is_complete = place && is_at(place, &files->file) && strrchr(place, '/')[1] != '.';
    if (is_complete && !empty_log(files)) {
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
static char *write_rescue_copy(Files *files) {
    char *name = string_format("%s-rescued-XXXXXX", files->name);
    int file = mkstemp(name);
    if (file < 0) {
        free(name);
        return NULL;
    }
    fchmod(file, (files->file.st_mode & ACCESSPERMS) | S_IWUSR);
    close(file);
    sqlite3 *copy = NULL;
    int code = sqlite3_open_v2(name, &copy, SQLITE_OPEN_READWRITE, NULL);
    if (code == SQLITE_OK)
        code = files_copy(files, copy, "main");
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

static void rescue(Files *files) {
    char *place = files->is_overwritten ? NULL : complete_moved_file(files);
    if (!place && !files->is_overwritten)
        place = write_rescue_copy(files);
    bool name_is_taken = exists(files->name) && !is_at(files->name, &files->file);
    bool is_in_place = is_at(files->name, &files->file) && !files->is_overwritten;
    if (!is_in_place && (place || name_is_taken || files->is_overwritten))
        remove_log(files);
    const char *fate = files->is_overwritten ? "was overwritten"
                       : is_in_place         ? "or its -wal or -shm file was moved or deleted"
                       : name_is_taken       ? "was replaced"
                                             : "was moved or deleted";
    if (place)
        error_because(&files->loss, ERROR_SYSTEM, CAUSE_DATABASE_MOVED,
                      "%s %s while it was in use. Every game stored so far is in %s", files->path,
                      fate, place);
    else
        error_set(&files->loss, ERROR_SYSTEM,
                  "%s %s while it was in use. Its games could not be saved. "
                  "Restore a backup, or start again",
                  files->path, fate);
    files->loss.subject = place;
}

void files_check(Files *files, Error *failure) {
    if (!files_are_lost(files))
        return;
    if (files->writes && !files->loss.kind)
        rescue(files);
    error_set(&files->loss, ERROR_SYSTEM, "%s changed while it was being read. Try again",
              files->path);
    /* Whatever else has failed, this is the cause. */
    error_clear(failure);
    error_copy(failure, &files->loss);
}

/* Closing */

static void leave_log(Files *files) {
    /* On closing, SQLite would write our log into a stranger's file, or delete a stranger's log. */
    if (files_are_lost(files))
        sqlite3_db_config(files->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true, NULL);
    /* SQLite does this only for the last user to close. But someone who moves or copies the file
     * while a web server has it open expects it to hold every game. */
    if (files->writes && !files->is_overwritten && !files->loss.kind)
        empty_log(files);
}

void files_close(Files *files) {
    if (files->has_log)
        leave_log(files);
    sqlite3_close(files->db);
    if (files->handle >= 0)
        close(files->handle);
    error_clear(&files->loss);
    free(files->head);
    free(files->name);
    free(files->log_name);
    free(files->index_name);
}
