/* What the solver found in one position, or in a whole game. */
#pragma once

#include "referee/game/record.h"
#include "referee/rules/proof.h"
#include "reports/data.h"

typedef struct {
    uint64_t nodes;
    double seconds;
    bool was_interrupted;
} SolverStats;

/* Reports on the position after all the game's moves. */
void solution_report(const GameRecord *game, const Solution *solution, SolverStats stats,
                     Output output);
/* Adds "1.2 s, 2.4 million nodes; winning 2|2; losing none; unproven 1|2 2|1". */
void solution_add_progress(const Solution *solution, SolverStats stats, Text *text);

typedef struct {
    Postmortem postmortem;
    SolverStats effort;
} Analysis;

void analysis_print(const Analysis *analysis, const GameRecord *record, const char *loser,
                    Output output);
cJSON *analysis_json(const Analysis *analysis, const GameRecord *record);
