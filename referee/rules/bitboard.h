/* A set of squares in 256 bits: one 16-bit word a row. */
#pragma once

#include "referee/rules/square.h"

typedef struct {
    uint64_t words[4];
} Bitboard;

static inline bool bitboard_has(const Bitboard *set, Square square) {
    return set->words[square / 64] >> (square % 64) & 1;
}

static inline void bitboard_add(Bitboard *set, Square square) {
    set->words[square / 64] |= UINT64_C(1) << (square % 64);
}

static inline void bitboard_remove(Bitboard *set, Square square) {
    set->words[square / 64] &= ~(UINT64_C(1) << (square % 64));
}

/* Every square of a board. */
static inline Bitboard bitboard_full(int size) {
    Bitboard board = {{0}};
    for (int row = 0; row < size; row++)
        board.words[row / 4] |= ((UINT64_C(1) << size) - 1) << (row % 4 * 16);
    return board;
}
