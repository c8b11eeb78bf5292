/*
 * Negamax alpha-beta search over the safe moves, with iterative deepening, principal variation
 * search, a transposition table and the history heuristic. A position in which the kings are sealed
 * off is not searched, but judged as a race (path.h).
 */
#pragma once

#include "bots/engine/search/evaluation.h"
#include "bots/engine/transpositions.h"

/* For one decision. Fields from `positions` on start at zero. */
typedef struct {
    const Kit *kit;
    const double *weights;     /* by Term */
    TranspositionTable *table; /* may be NULL */
    Budget budget;
    int64_t positions;           /* those visited; the budget's nodes also count other work */
    int64_t cutoffs[SEATS][256]; /* by the square moved to: the history heuristic */
} AlphaBeta;

/* The value for the side to move: only a bound if outside the window, and void if out of budget. */
int alphabeta_value(AlphaBeta *search, const Position *position, int depth, int alpha, int beta);
/* Goes on until `max_depth`, a proof, or the end of the budget. There must be a safe move. */
Choice alphabeta_deepen(AlphaBeta *search, const Position *position, int max_depth);
