/*
 * The solver's transposition table: proven bounds by position, in a fixed amount of memory, for any
 * number of threads at once. It may forget a position. It compares 104 bits of hash, so even in a
 * table of 64 GiB the odds that a look-up finds another position are below one in 10^21.
 */
#pragma once

#include "referee/rules/bitboard.h"

#include <stddef.h>

/* A hash of a position, for one table. */
typedef struct {
    uint64_t words[2];
} ProofKey;

/* On the longest path of a lone king. For two kings they hold the proof numbers (node.h). */
typedef struct {
    uint8_t low, high;
} Bounds;

typedef struct ProofTable ProofTable;

/*
 * An entry takes 16 bytes, and there are at least 4. The table starts small, since a short search
 * should not pay for touching all of its memory. Each seed gives other keys.
 */
ProofTable *proof_table_new(size_t most_bytes, uint64_t seed);
void proof_table_free(ProofTable *table);
/* Makes room for so many entries, or returns false. No other thread may be using the table. */
bool proof_table_grow(ProofTable *table, int64_t entries);

/* A king that is alone in its area is given as both kings. */
ProofKey proof_key(const ProofTable *table, const Bitboard *area, Square mover, Square waiter);
/* A hint that the key will soon be looked for. */
void proof_table_prefetch(const ProofTable *table, ProofKey key);
/* Leaves `bounds` alone if the key is not there. */
bool proof_table_find(const ProofTable *table, ProofKey key, Bounds *bounds);
/* What the entry was stored with, rounded down to a power of two; 0 if there is none. */
int64_t proof_table_cost(const ProofTable *table, ProofKey key);
/* `nodes` is what the proof cost: the cheapest is the first to be forgotten. */
void proof_table_store(ProofTable *table, ProofKey key, Bounds bounds, int64_t nodes);
