/* The kit in plain C: a board is four 64-bit words of four rows each. */
#include "bots/engine/kit/kit.h"

#define KERNEL static
/* Unrolled, the words stay in registers. */
#define EACH_WORD(expression)                                                                      \
    Wide result;                                                                                   \
    _Pragma("GCC unroll 4") for (int i = 0; i < 4; i++) result.words[i] = (expression);            \
    return result

typedef Bitboard Wide;

static inline Wide load(const Bitboard *set) {
    return *set;
}

static inline Bitboard store(Wide set) {
    return set;
}

static inline Wide only(Square square) {
    Wide set = {{0}};
    bitboard_add(&set, square);
    return set;
}

static inline Wide either(Wide a, Wide b) {
    EACH_WORD(a.words[i] | b.words[i]);
}

static inline Wide both(Wide a, Wide b) {
    EACH_WORD(a.words[i] & b.words[i]);
}

static inline Wide without(Wide a, Wide b) {
    EACH_WORD(a.words[i] & ~b.words[i]);
}

static inline bool is_empty(Wide set) {
    return bitboard_is_empty(&set);
}

static inline int count(const Bitboard *set) {
    return bitboard_count(set);
}

/* A bit that leaves its row lands in the sixteenth column, which is never open. */
static inline Wide widen(Wide set) {
    EACH_WORD(set.words[i] | set.words[i] << 1 | set.words[i] >> 1);
}

static inline Wide grow(Wide set) {
    Wide wide = widen(set);
    const uint64_t *rows = wide.words;
    EACH_WORD(rows[i] | rows[i] << 16 | rows[i] >> 16 | (i > 0 ? rows[i - 1] >> 48 : 0) |
              (i < 3 ? rows[i + 1] << 48 : 0));
}

#include "bots/engine/kit/fills.h"

const Kit KIT_PORTABLE = {"portable", reach, distances, territory};
