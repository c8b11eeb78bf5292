/* Sets of squares in AVX2: a board is one register, with a row in each 16-bit lane. */
#pragma once

#include "referee/rules/bitboard.h"

#include <immintrin.h>

/* Only these functions may use AVX2, so the program still runs on a processor without it. */
#define KERNEL __attribute__((target("avx2,popcnt,bmi"), always_inline)) static inline

typedef __m256i Wide;

/* Loads word by word: a wide load stalls if it follows narrow stores to the same memory. */
KERNEL Wide load(const Bitboard *set) {
    const volatile uint64_t *words = set->words;
    return _mm256_set_epi64x((long long)words[3], (long long)words[2], (long long)words[1],
                             (long long)words[0]);
}

KERNEL Bitboard store(Wide set) {
    Bitboard stored;
    _mm256_storeu_si256((Wide *)stored.words, set);
    return stored;
}

/* The set of one square. Each word shifts by the square's offset in it; past 63 gives zero. */
KERNEL Wide only(Square square) {
    return _mm256_sllv_epi64(
        _mm256_set1_epi64x(1),
        _mm256_sub_epi64(_mm256_set1_epi64x(square), _mm256_set_epi64x(192, 128, 64, 0)));
}

KERNEL Wide either(Wide a, Wide b) {
    return _mm256_or_si256(a, b);
}

KERNEL Wide both(Wide a, Wide b) {
    return _mm256_and_si256(a, b);
}

KERNEL Wide without(Wide a, Wide b) {
    return _mm256_andnot_si256(b, a);
}

KERNEL bool is_empty(Wide set) {
    return _mm256_testz_si256(set, set);
}

KERNEL int count(const Bitboard *set) {
    return (int)(_mm_popcnt_u64(set->words[0]) + _mm_popcnt_u64(set->words[1]) +
                 _mm_popcnt_u64(set->words[2]) + _mm_popcnt_u64(set->words[3]));
}

/* These four move every square one step. */
KERNEL Wide east(Wide set) {
    return _mm256_slli_epi16(set, 1);
}

KERNEL Wide west(Wide set) {
    return _mm256_srli_epi16(set, 1);
}

/* Byte shifts stay within each half, so the row that crosses comes from a swapped copy. */
KERNEL Wide north(Wide set) {
    return _mm256_alignr_epi8(set, _mm256_permute2x128_si256(set, set, 0x08), 14);
}

KERNEL Wide south(Wide set) {
    return _mm256_alignr_epi8(_mm256_permute2x128_si256(set, set, 0x81), set, 2);
}

/* Adds every neighbour. */
KERNEL Wide grow(Wide set) {
    Wide wide = either(set, either(east(set), west(set)));
    return either(wide, either(north(wide), south(wide)));
}

KERNEL Wide first_columns(int columns) {
    return _mm256_set1_epi16((short)((1 << columns) - 1));
}

KERNEL Wide first_rows(int rows) {
    Wide numbers = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    return _mm256_cmpgt_epi16(_mm256_set1_epi16((short)rows), numbers);
}
