/* Where one game was lost. */
#pragma once

#include "reports/solution.h"

void analysis_print(const Analysis *analysis, const GameRecord *record, const char *loser,
                    Output output);
cJSON *analysis_json(const Analysis *analysis, const GameRecord *record);
