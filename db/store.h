/* The arena's SQLite file. One thread uses a Store at a time. */
#pragma once

#include "referee/base/error.h"

#include <stdint.h>

typedef struct Store Store;

typedef enum {
    STORE_READ,
    STORE_WRITE,  /* is checked for damage first */
    STORE_CREATE, /* the same, and is made if it is missing */
} StoreAccess;

/* Brings an older format up to date. Leaves a foreign, newer or damaged file untouched. */
Store *store_open(const char *path, StoreAccess access, Error *error);
const char *store_path(const Store *store);
int store_format_version(void);
const char *store_sqlite_version(void);
/* Is called each time a statement has waited a while for another writer. False gives up. */
void store_on_busy(Store *store, bool (*keep_waiting)(void *context, int waited_ms), void *context);

/* Makes this process the tournament's only referee, until the store is closed. */
bool store_lock_tournament(Store *store, int64_t tournament, Error *error);
/* Is another process refereeing it? */
bool store_tournament_is_running(Store *store, int64_t tournament);
void store_close(Store *store);
