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

static inline bool bitboard_is_empty(const Bitboard *set) {
    return !(set->words[0] | set->words[1] | set->words[2] | set->words[3]);
}

static inline int bitboard_count(const Bitboard *set) {
    return __builtin_popcountll(set->words[0]) + __builtin_popcountll(set->words[1]) +
           __builtin_popcountll(set->words[2]) + __builtin_popcountll(set->words[3]);
}

/* Removes the lowest square of a set that is not empty, and returns it. */
static inline Square bitboard_take_first(Bitboard *set) {
    int word = 0;
    while (!set->words[word])
        word++;
    Square square = (Square)(64 * word + __builtin_ctzll(set->words[word]));
    set->words[word] &= set->words[word] - 1;
    return square;
}

/* Every square of a board. */
static inline Bitboard bitboard_full(int size) {
    Bitboard board = {{0}};
    for (int row = 0; row < size; row++)
        board.words[row / 4] |= ((UINT64_C(1) << size) - 1) << (row % 4 * 16);
    return board;
}
