/* One stored game, in full. */
#pragma once

#include "db/games.h"
#include "reports/analysis.h"

/* The board and the result; the same as JSON; or, as CSV, a row for each move. */
bool game_report(Store *store, int64_t id, Output output, Error *error);
/* The same for a game that is already loaded. `analysis` may be NULL, and is left out of CSV. */
bool game_report_loaded(Store *store, const StoredGame *game, const Analysis *analysis,
                        Output output, Error *error);
/* Adds "a beat b on 8x8 in 31 plies (trapped)", and what happened if it was a fault. */
void game_add_summary(const Tournament *tournament, const GameRecord *record, Text *text);
/* Adds the request, the status, the time waited and the start of the reply, each after `indent`. */
void game_add_evidence(const Evidence *evidence, const char *indent, Text *text);
/* The same as JSON, with `reply` in place of the raw bytes. */
cJSON *game_evidence_json(const Evidence *evidence, const char *reply);
