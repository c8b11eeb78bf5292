/* One stored game, in full. */
#pragma once

#include "db/store.h"
#include "referee/formats/tournament.h"
#include "reports/data.h"

/* The board and the result; the same as JSON; or, as CSV, a row for each move. */
bool game_report(Store *store, int64_t id, Output output, Error *error);
/* Adds "a beat b on 8x8 in 31 plies (trapped)", and what happened if it was a fault. */
void game_add_summary(const Tournament *tournament, const GameRecord *record, Text *text);
/* Adds the request, the status, the time waited and the start of the reply, each after `indent`. */
void game_add_evidence(const Evidence *evidence, const char *indent, Text *text);
/* The same as JSON, with `reply` in place of the raw bytes. */
cJSON *game_evidence_json(const Evidence *evidence, const char *reply);
