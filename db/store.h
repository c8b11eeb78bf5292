/* The arena's SQLite file. One thread uses a Store at a time. */
#pragma once

#include "base/error.h"

#include <stdint.h>

typedef struct Store Store;

typedef enum {
    STORE_READ,   /* needs no write access; an older format is upgraded in a temporary copy */
    STORE_WRITE,  /* is checked for damage first; an older format is upgraded in place */
    STORE_CREATE, /* the same, and is made if it is missing */
} StoreAccess;

typedef enum {
    STORE_CURRENT,
    STORE_OUTDATED, /* it can be read, but shows later changes only if it is opened again */
    STORE_LOST,     /* its file was moved, deleted or replaced, or changed under an unlocked read */
} StoreState;

/* Leaves a foreign, newer or damaged file untouched. */
Store *store_open(const char *path, StoreAccess access, Error *error);
StoreState store_state(Store *store);
/* Fails if the store is lost, in place of any earlier error. A writer first saves its games, and
 * the error says where. Every commit makes this check. */
bool store_check_file(Store *store, Error *error);
const char *store_path(const Store *store);
int store_format_version(void);
const char *store_sqlite_version(void);
/* Is called each time a statement has waited a while for another writer. False gives up. */
void store_on_busy(Store *store, bool (*keep_waiting)(void *context, int waited_ms), void *context);

/* Makes this store the tournament's only referee, until the store is closed. */
bool store_lock_tournament(Store *store, int64_t tournament, Error *error);
void store_unlock_tournament(Store *store, int64_t tournament);
/* Where its referee posts bulletins. Caller frees. */
char *store_bulletin_file(const Store *store, int64_t tournament);
/* Is it being refereed through another store? */
bool store_tournament_is_running(Store *store, int64_t tournament);
/* Attaches a temporary copy of the database at `path` as `schema`, in the current format and
 * checked for damage. So the file need only be readable, and is neither upgraded nor kept locked.
 * DETACH drops the copy. Call this outside a transaction. */
bool store_attach_for_reading(Store *store, const char *path, const char *schema, Error *error);
void store_close(Store *store);
