/*
 * Standings take time in proportion to the games, and many viewers ask for the same ones. Quick
 * ones are made afresh when asked for. Slow ones are served as they were, and renewed by another
 * thread.
 */
#pragma once

#include "db/store.h"

typedef struct StandingsCache StandingsCache;

StandingsCache *standings_cache_new(void);
/* Adds the JSON to `body`. `revision` is the database's now. */
bool standings_cache_get(StandingsCache *cache, Store *store, int tournament, const char *revision,
                         Text *body, Error *error);
/* For the other thread, with a store of its own: renews those that were served stale. */
void standings_cache_renew(StandingsCache *cache, Store *store);
void standings_cache_free(StandingsCache *cache);
