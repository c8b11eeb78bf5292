/* Results that were played elsewhere, as a sheet with the columns first, second and winner. */
#pragma once

#include "base/error.h"
#include "referee/stats/standings.h"

enum { RESULTS_FILE_LIMIT_MIB = 512 };

/* Counts each row as one distinct, rated game. The winner is a name, or "first" or "second". */
bool results_parse(const char *text, Standings *standings, Error *error);
