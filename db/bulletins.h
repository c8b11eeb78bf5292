/* A referee posts its bulletin a few times a second, and any process that can read the database can
 * read the latest. Neither ever waits for the other. */
#pragma once

#include "db/store.h"
#include "referee/game/bulletin.h"

/* Failure is ignored, since only viewers miss anything. store_close() takes it down. */
void bulletins_post(Store *store, int64_t tournament, const Bulletin *bulletin);
/* False, with an empty one, if the tournament is not being played or has none. */
bool bulletins_read(Store *store, int64_t tournament, Bulletin *bulletin);
