/* A store's dealings with the files under it, for db/store.c and db/sql.c. */
#pragma once

#include "db/store.h"

#include <sqlite3.h>
#include <sys/stat.h>

typedef enum {
    SOURCE_LIVE,   /* the file, shared with its other users under SQLite's locks */
    SOURCE_FROZEN, /* the file without locks, which is right for as long as nobody changes it */
    SOURCE_COPY,   /* a private copy */
} Source;

/* How far checkpoints have got in moving the log into the file. */
typedef struct {
    bool is_at_rest;
    uint32_t salt, frames_moved;
} Checkpoints;

typedef struct {
    char *name, *log_name, *index_name; /* absolute, with links resolved */
    int handle;                         /* follows the file wherever it goes */
    Source source;
    struct stat file, log, index; /* as first seen; zero for one that was missing */
    bool has_log;                 /* the connection has the log and its index open */
    char *head;                   /* the start of the file, as last seen... */
    Checkpoints checkpoints;      /* ...and the checkpoints just before that */
    bool is_lost, is_overwritten;
    Error loss; /* what the user is told */
} Files;

/* These three follow each other when a store is opened. The first comes before any statement. */
bool files_find(Store *store, Error *error);
/* Makes sure that the connection can work, and will leave nothing in the way of the file's owner.
 * It may put another connection in its place. */
bool files_arrange(Store *store, Error *error);
/* Notes the log that the connection has opened by now. */
void files_watch(Store *store);

/* Fails the store if it has lost its file, after saving what a writer had committed. Outside a
 * transaction. */
void files_check(Store *store);
/* Readies the files for the connection to close. */
void files_leave(Store *store);
void files_free(Files *files);

/* SQLite's own descriptor of the file. Closing one of ours would drop SQLite's locks on it. */
sqlite3_file *files_descriptor(const Store *store);
/* Copies the whole store over a schema of another connection. Gives SQLite's result code. */
int files_copy(Store *store, sqlite3 *target, const char *schema);
