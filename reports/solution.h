/* What the solver found in one position. */
#pragma once

#include "referee/game/record.h"
#include "referee/rules/proof.h"
#include "reports/data.h"

typedef struct {
    uint64_t nodes;
    double seconds;
    bool was_interrupted;
} SolverStats;

/* Of the position after all the game's moves. */
void solution_report(const GameRecord *game, const Solution *solution, SolverStats effort,
                     Output output);
/* Adds "1.2 s, 2.4 million nodes; winning 2|2; losing none; unproven 1|2 2|1". */
void solution_add_progress(const Solution *solution, SolverStats effort, Text *text);

/* Pieces for the analysis of a game. */

/* The board after `plies`, with a verdict on each move. `played`, if any, is marked as the error.
 */
void solution_print_board(const GameRecord *game, int plies, const Solution *solution,
                          const Square *played, Output output);
/* Adds "2|2 2|3", or "none". */
void solution_add_moves(const Moves *moves, Text *text);
/* How much was searched, and why no more was if the work is not `finished`. */
void solution_print_effort(SolverStats effort, bool finished, Output output);
/* "winning" is null unless every move is proven, so that a part is never taken for the whole. */
void solution_add_json(const Solution *solution, cJSON *object);
void solution_add_effort_json(SolverStats effort, cJSON *object);
