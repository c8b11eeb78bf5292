/*
 * Negamax alpha-beta search over the safe moves, with iterative deepening, principal variation
 * search, a transposition table and the history heuristic. A position in which the kings are sealed
 * off is not searched, but judged as a race (path.h).
 */
#pragma once

#include "bots/engine/search/evaluation.h"

typedef struct {
    uint64_t key;
    int32_t value;
    uint8_t depth;
    bool is_lower_bound : 1, is_upper_bound : 1; /* of the true value; both if it is exact */
    Square move;
    uint8_t generation; /* set by the table */
} TableEntry;

/* Results by position, for when another order of moves leads there again. */
typedef struct {
    TableEntry *slots;
    uint64_t mask;
    uint8_t generation; /* a slot of any other generation counts as empty */
} TranspositionTable;

/* With 2 to the power of `bits` slots. */
TranspositionTable transpositions_new(int bits);
void transpositions_free(TranspositionTable *table);
/* Empties the table, usually just by starting a new generation. */
void transpositions_clear(TranspositionTable *table);

/* A hash of the open squares and the two kings. */
uint64_t transpositions_key(const Position *position);
/* NULL if there is none. Valid until the next store. */
const TableEntry *transpositions_find(const TranspositionTable *table, uint64_t key);
void transpositions_store(TranspositionTable *table, TableEntry entry);

/* For one decision. Fields from `positions` on start at zero. */
typedef struct {
    const Kit *kit;
    const double *weights;     /* by Term */
    TranspositionTable *table; /* may be NULL */
    Budget budget;
    int64_t positions;           /* those visited; the budget's nodes also count other work */
    int64_t cutoffs[SEATS][256]; /* by the square moved to: the history heuristic */
} AlphaBeta;

typedef struct {
    Square move;
    int value, depth; /* of the last search that was finished */
} Choice;

/* The nodes that a sealed position may spend on its race, in place of a search to that depth. */
int64_t alphabeta_race_allowance(int depth);
/* The value for the side to move: only a bound if outside the window, and void if out of budget. */
int alphabeta_value(AlphaBeta *search, const Position *position, int depth, int alpha, int beta);
/* Goes on until `max_depth`, a proof, or the end of the budget. There must be a safe move. */
Choice alphabeta_deepen(AlphaBeta *search, const Position *position, int max_depth);
