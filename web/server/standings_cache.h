/*
 * Standings take time in proportion to the games, and many viewers ask for the same ones. Quick
 * ones are made afresh when asked for. Slow ones are left to another thread, and meanwhile are
 * served as they were.
 */
#pragma once

#include "db/archive.h"

typedef struct StandingsCache StandingsCache;

StandingsCache *standings_cache_new(void);
/* Adds the JSON to `body`. False with no error means that there is none yet, so ask again. */
bool standings_cache_get(StandingsCache *cache, const Archive *archive, int tournament, Text *body,
                         Error *error);
/* Has the other thread make them before anyone asks, if they are slow. */
void standings_cache_prepare(StandingsCache *cache, const Archive *archive, int tournament);
/* For the other thread, with a store of its own: makes the most overdue. False if none was due. */
bool standings_cache_renew(StandingsCache *cache, Store *store);
void standings_cache_free(StandingsCache *cache);
