/* The transposition table of the alpha-beta searches, and the values that it holds. */
#pragma once

#include "referee/rules/position.h"

/* Proven results. No evaluation comes near either. */
enum { VALUE_WON = 1 << 24, VALUE_LOST = -VALUE_WON };

static inline bool value_is_proven(int value) {
    return value == VALUE_WON || value == VALUE_LOST;
}

/* What a search decides. */
typedef struct {
    Square move;
    int value, depth; /* of the last iteration that was finished */
} Choice;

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
/* Of a size that suits searches of so many nodes. */
TranspositionTable transpositions_for(int64_t nodes);
void transpositions_free(TranspositionTable *table);
/* Empties the table, usually just by starting a new generation. */
void transpositions_clear(TranspositionTable *table);

/* A hash of the open squares and the two kings. */
uint64_t transpositions_key(const Position *position);
/* NULL if there is none. Valid until the next store. */
const TableEntry *transpositions_find(const TranspositionTable *table, uint64_t key);
void transpositions_store(TranspositionTable *table, TableEntry entry);

/* Does the entry make a search needless? A proven result holds at every depth. */
static inline bool entry_settles(const TableEntry *known, int depth, int alpha, int beta) {
    if (value_is_proven(known->value))
        return true;
    return known->depth >= depth && (known->is_lower_bound || known->value <= alpha) &&
           (known->is_upper_bound || known->value >= beta);
}
