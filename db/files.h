/* An SQLite connection and the files under it. Only db/store.c and db/sql.c use this. */
#pragma once

#include "base/error.h"

#include <sqlite3.h>
#include <stdint.h>
#include <sys/stat.h>

typedef enum {
    SOURCE_LIVE,   /* the file, shared with its other users under SQLite's locks */
    SOURCE_FROZEN, /* the file without locks, which is right for as long as nobody changes it */
    SOURCE_COPY,   /* a private copy */
} FileSource;

/* How far checkpoints have got in moving the log into the file. */
typedef struct {
    bool is_at_rest;
    uint32_t salt, frames_moved;
} Checkpoints;

/* Set `path` and `writes`, and `handle` to -1, and zero the rest. Release with files_close(). */
typedef struct {
    const char *path; /* as the user gave it; borrowed */
    bool writes;
    sqlite3 *db;
    bool (*keep_waiting)(void *context, int waited_ms); /* see store_on_busy(); may be NULL */
    void *waiting_context;
    char *name, *log_name, *index_name; /* absolute, with links resolved */
    int handle;                         /* follows the file wherever it goes */
    FileSource source;
    struct stat file, log, index; /* as first seen; zero for one that was missing */
    bool has_log;                 /* the connection has the log and its index open */
    char *head;                   /* the start of the file, as last seen... */
    Checkpoints checkpoints;      /* ...and the checkpoints just before that */
    bool is_lost, is_overwritten;
    Error loss; /* what the user is told */
} Files;

/* Connects, but reads nothing yet. */
bool files_open(Files *files, bool may_create, Error *error);
/* Comes before any statement. Makes sure that the connection can work, and will leave nothing in
 * the way of the file's owner. It may replace `db`. */
bool files_arrange(Files *files, Error *error);
/* Call this once the connection has opened a write-ahead log, which is then watched too. */
void files_watch(Files *files);

/* Were they moved, deleted or replaced, or changed under a read without locks? */
bool files_are_lost(Files *files);
/* Has the file changed in a way that this connection cannot follow? */
bool files_are_outdated(const Files *files);
/* If they are lost, saves what a writer had committed, and replaces `failure` with the news. Call
 * it outside a transaction. */
void files_check(Files *files, Error *failure);
void files_close(Files *files);

/* SQLite's busy handler, whose context is the Files: waits a moment, and says whether to retry. */
int files_wait_for_lock(void *context, int tries);
/* SQLite's own descriptor of the file. Closing one of ours would drop SQLite's locks on it. */
sqlite3_file *files_descriptor(const Files *files);
/* Copies the whole database over a schema of another connection. Gives SQLite's result code. */
int files_copy(Files *files, sqlite3 *target, const char *schema);
