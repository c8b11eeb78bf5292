/* Sets of squares in plain C: a board is four 64-bit words of four rows each. */
#pragma once

#include "referee/rules/bitboard.h"

#define KERNEL static inline
/* Unrolled, the words stay in registers. */
#define EACH_WORD(expression)                                                                      \
    Wide result;                                                                                   \
    _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++) result.words[i] = (expression);            \
    return result

typedef Bitboard Wide;

KERNEL Wide load(const Bitboard *set) {
    return *set;
}

KERNEL Bitboard store(Wide set) {
    return set;
}

KERNEL Wide only(Square square) {
    Wide set = {{0}};
    bitboard_add(&set, square);
    return set;
}

KERNEL Wide either(Wide a, Wide b) {
    EACH_WORD(a.words[i] | b.words[i]);
}

KERNEL Wide both(Wide a, Wide b) {
    EACH_WORD(a.words[i] & b.words[i]);
}

KERNEL Wide without(Wide a, Wide b) {
    EACH_WORD(a.words[i] & ~b.words[i]);
}

KERNEL bool is_empty(Wide set) {
    return bitboard_is_empty(&set);
}

KERNEL int count(const Bitboard *set) {
    return bitboard_count(set);
}

/*
 * These four move every square one step. A bit that leaves its row lands in the sixteenth column,
 * which is never open.
 */
KERNEL Wide east(Wide set) {
    EACH_WORD(set.words[i] << 1);
}

KERNEL Wide west(Wide set) {
    EACH_WORD(set.words[i] >> 1);
}

KERNEL Wide north(Wide set) {
    EACH_WORD(set.words[i] << 16 | (i > 0 ? set.words[i - 1] >> 48 : 0));
}

KERNEL Wide south(Wide set) {
    EACH_WORD(set.words[i] >> 16 | (i < 3 ? set.words[i + 1] << 48 : 0));
}

/* Adds every neighbour. */
KERNEL Wide grow(Wide set) {
    Wide wide = either(set, either(east(set), west(set)));
    return either(wide, either(north(wide), south(wide)));
}

KERNEL Wide first_columns(int columns) {
    EACH_WORD(((UINT64_C(1) << columns) - 1) * UINT64_C(0x0001000100010001));
}

KERNEL Wide first_rows(int rows) {
    EACH_WORD(i < rows / 4 ? UINT64_MAX : i > rows / 4 ? 0 : (UINT64_C(1) << rows % 4 * 16) - 1);
}
