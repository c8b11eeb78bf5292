/* Where a game was lost. */
#pragma once

#include "reports/solution.h"

typedef struct {
    Postmortem postmortem;
    Effort effort;
} Analysis;

void analysis_print(const Analysis *analysis, const GameRecord *record, const char *loser);
cJSON *analysis_json(const Analysis *analysis, const GameRecord *record);
