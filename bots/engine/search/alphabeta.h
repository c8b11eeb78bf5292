/* Alpha-beta search, one ply deeper at a time. It looks only at moves that avoid capture. */
#pragma once

#include "bots/engine/search/evaluation.h"
#include "bots/engine/search/transpositions.h"

/* For one decision. Fields from `positions` on start at zero. */
typedef struct {
    const Kit *kit;
    const double *weights; /* by Term */
    Transpositions *table; /* may be NULL */
    Effort effort;
    int64_t positions;           /* visited: the effort's nodes, less its walks */
    int64_t cutoffs[SEATS][256]; /* by the square moved to: the history heuristic */
} Search;

typedef struct {
    Square move;
    int value, depth; /* of the last search that was finished */
} Choice;

/* The nodes that a sealed race may take in place of a search to that depth. */
int64_t alphabeta_race_allowance(int depth);
/* For the side to move. Outside the window it is a bound; once the effort is spent, nonsense. */
int alphabeta_value(Search *search, const Position *position, int depth, int alpha, int beta);
/* Goes on until `max_depth`, a proof, or the end of the effort. There must be a safe move. */
Choice alphabeta_deepen(Search *search, const Position *position, int max_depth);
