/* Results that were played elsewhere, as a sheet with a row for each game. */
#pragma once

#include "base/error.h"
#include "referee/stats/standings.h"

enum { RESULTS_FILE_LIMIT_MIB = 512 };

/* Counts each row as one distinct, rated game. The columns are first, second and winner, or winner
 * and loser. `choices` and `columns_taken` are as in a SheetReader. */
bool results_parse(const char *text, const char *choices, Standings *standings, Text *columns_taken,
                   Error *error);
