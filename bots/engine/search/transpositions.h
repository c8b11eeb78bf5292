/* What the search has found out about positions, which it meets again by other move orders. */
#pragma once

#include "referee/rules/position.h"

typedef struct {
    uint64_t key;
    int32_t value;
    uint8_t depth;
    bool is_floor : 1, is_ceiling : 1; /* of the true value; both if it is exact */
    Square move;
    uint8_t era; /* the table's own */
} Finding;

typedef struct {
    Finding *slots;
    uint64_t mask;
    uint8_t era; /* a slot from any other is empty */
} Transpositions;

/* With 2 to the power of `bits` slots. */
Transpositions transpositions_new(int bits);
void transpositions_free(Transpositions *table);
/* Leaves it as good as new, and seldom has to touch the slots. */
void transpositions_clear(Transpositions *table);

/* Of the open squares, the mover and the waiter. */
uint64_t transpositions_key(const Position *position);
/* NULL if there is none. Valid until the next store. */
const Finding *transpositions_find(const Transpositions *table, uint64_t key);
void transpositions_store(Transpositions *table, Finding finding);
