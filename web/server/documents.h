/* The JSON behind the web page, as docs/web.md describes it. Tournament 0 is all history. */
#pragma once

#include "db/archive.h"
#include "db/games.h"
#include "reports/data.h"

/* Each is released with cJSON_Delete(). Those that take an error give NULL with it. */

/* The array of all tournaments, or of just that one. */
cJSON *document_tournaments(const Archive *archive, int tournament);
/* Needs no archive, so that another thread can make it from a store of its own. */
cJSON *document_standings(Store *store, int tournament, Error *error);
/* `bot` is a label. */
cJSON *document_bot(const Archive *archive, int tournament, int bot);
/* Of every tournament, or of just that one. */
cJSON *document_career(Store *store, const char *name, int tournament, Error *error);
cJSON *document_game(const Archive *archive, const StoredGame *game);
