/*
 * Alpha-beta search over the network's evaluation. It is selective: a line that the network thinks
 * hopeless, or that comes late in the order of moves, is searched less deeply unless it surprises.
 * A proven value is still a proof, since only a search of every move can give one.
 */
#pragma once

#include "bots/engine/neural/network.h"
#include "bots/engine/path.h"
#include "bots/engine/transpositions.h"

/* The table may be kept from one search to the next. `cutoffs` starts at zero. */
typedef struct {
    const NeuralNet *network;
    const Inference *inference;
    TranspositionTable *table;
    Budget *budget;          /* each evaluation is a node */
    int cutoffs[SEATS][256]; /* by the square moved to: the history heuristic */
} Selective;

/* In all of these the kings must not be next to each other, and values are for the side to move. */

/* The network's word, with no search. */
int selective_estimate(Selective *search, const Position *position);
/* Only a bound if outside the window, and void if the budget ran out. */
int selective_value(Selective *search, const Position *position, int depth, int alpha, int beta);
/* Goes on until `max_depth`, a proof, or the end of the budget. There must be a safe move. */
Choice selective_deepen(Selective *search, const Position *position, int max_depth);
