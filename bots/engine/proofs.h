/*
 * The solver's transposition table: proven bounds by position, in a fixed amount of memory. Whole
 * keys are stored and compared, so the table may forget a position, but never answers for the wrong
 * one.
 */
#pragma once

#include "referee/rules/bitboard.h"

#include <stddef.h>

/* The squares, with the kings in the sixteenth row, which no board uses. */
typedef struct {
    uint64_t words[4];
} ProofKey;

/* On the longest path of a lone king. For two kings, both are 1 if the mover wins, or 0. */
typedef struct {
    uint8_t low, high;
} Bounds;

typedef struct ProofTable ProofTable;

/* A king that is alone in its area is given as both kings. */
static inline ProofKey proof_key(const Bitboard *area, Square mover, Square waiter) {
    return (ProofKey){{area->words[0], area->words[1], area->words[2],
                       area->words[3] | (uint64_t)mover << 48 | (uint64_t)waiter << 56}};
}

/* An entry takes 40 bytes, and there are at least 8. Release with proof_table_free(). */
ProofTable *proof_table_new(size_t bytes);
void proof_table_free(ProofTable *table);
/* A hint that the key will soon be looked for. */
void proof_table_prefetch(const ProofTable *table, const ProofKey *key);
/* Leaves `bounds` alone if the key is not there. */
bool proof_table_find(const ProofTable *table, const ProofKey *key, Bounds *bounds);
/* `nodes` is what the proof cost: the cheapest is the first to be forgotten. */
void proof_table_store(ProofTable *table, const ProofKey *key, Bounds bounds, int64_t nodes);
