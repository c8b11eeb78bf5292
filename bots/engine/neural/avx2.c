/* The network's arithmetic in AVX2, sixteen units to a register. */
#include "bots/engine/neural/network.h"

#ifdef __x86_64__

#include "bots/engine/kit/wide_avx2.h"

#include <string.h>

/* The 7 x 7 squares round `centre`, with a row in each byte. */
KERNEL uint64_t window(Wide set, Square centre) {
    /* The two bytes of each of seven rows. A byte number outside the half gives an empty row. */
    int first_byte = 2 * (centre / 16 - 3), column = centre % 16;
    Wide bytes = _mm256_add_epi8(_mm256_set1_epi8((char)first_byte),
                                 _mm256_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 64,
                                                  64, -16, -15, -14, -13, -12, -11, -10, -9, -8, -7,
                                                  -6, -5, -4, -3, 64, 64));
    Wide halves = _mm256_shuffle_epi8(set, _mm256_adds_epu8(bytes, _mm256_set1_epi8(0x70)));
    __m128i rows =
        _mm_or_si128(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
    /* One of the two shifts is negative, which counts as huge and gives nothing. */
    rows = _mm_or_si128(_mm_srl_epi16(rows, _mm_cvtsi32_si128(column - 3)),
                        _mm_sll_epi16(rows, _mm_cvtsi32_si128(3 - column)));
    rows = _mm_and_si128(rows, _mm_set1_epi16(127));
    return (uint64_t)_mm_cvtsi128_si64(_mm_packus_epi16(rows, rows));
}

#include "bots/engine/neural/features.h"

enum { LANES = 16, FIRST_REGISTERS = FIRST_UNITS / LANES, SECOND_REGISTERS = SECOND_UNITS / LANES };

/* A layer's weighted sums, scaled down by `bits`. */
KERNEL void weigh(const void *inputs, int input_count, const void *weights, int bits, Wide *units,
                  int registers) {
    const Wide *next = weights;
    Wide sums[FIRST_REGISTERS][2];
#pragma GCC unroll 8
    for (int j = 0; j < 2 * registers; j++)
        sums[j / 2][j % 2] = _mm256_setzero_si256();
#pragma GCC unroll 4
    for (size_t i = 0; i < (size_t)input_count / 2; i++) {
        int32_t pair;
        memcpy(&pair, (const char *)inputs + i * sizeof pair, sizeof pair);
#pragma GCC unroll 8
        for (int j = 0; j < 2 * registers; j++)
            sums[j / 2][j % 2] = _mm256_add_epi32(
                sums[j / 2][j % 2], _mm256_madd_epi16(_mm256_set1_epi32(pair), *next++));
    }
    /* Packing interleaves the halves of its two registers, and the permutation undoes that. */
#pragma GCC unroll 4
    for (int j = 0; j < registers; j++)
        units[j] = _mm256_permute4x64_epi64(_mm256_packs_epi32(_mm256_srai_epi32(sums[j][0], bits),
                                                               _mm256_srai_epi32(sums[j][1], bits)),
                                            0xD8);
}

KERNEL void add_to(Wide *units, const void *more, int registers) {
#pragma GCC unroll 4
    for (int j = 0; j < registers; j++)
        units[j] = _mm256_add_epi16(units[j], ((const Wide *)more)[j]);
}

KERNEL void rectify(Wide *units, int registers) {
#pragma GCC unroll 4
    for (int j = 0; j < registers; j++)
        units[j] = _mm256_max_epi16(units[j], _mm256_setzero_si256());
}

KERNEL int32_t sum_of(Wide numbers) {
    __m128i sums =
        _mm_add_epi32(_mm256_castsi256_si128(numbers), _mm256_extracti128_si256(numbers, 1));
    sums = _mm_add_epi32(sums, _mm_shuffle_epi32(sums, 0x4E));
    return _mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_shuffle_epi32(sums, 0xB1)));
}

KERNEL int infer(const NeuralNet *network, const NetInputs *features) {
    const Head *head = &network->heads[features->head];
    Wide first[FIRST_REGISTERS], rectified[FIRST_REGISTERS], second[SECOND_REGISTERS];
    weigh(features->measures, MEASURES, network->weights, MEASURE_BITS, first, FIRST_REGISTERS);
#pragma GCC unroll 64
    for (int i = 0; i < PATTERNS; i++)
        add_to(first, network->patterns[features->patterns[i]], FIRST_REGISTERS);
    int direct = (int16_t)_mm256_extract_epi16(first[0], 0);
    rectify(first, FIRST_REGISTERS);
    /* A copy, so that `first` is never addressed and can stay in registers. */
#pragma GCC unroll 4
    for (int j = 0; j < FIRST_REGISTERS; j++)
        rectified[j] = first[j];
    weigh(rectified, FIRST_UNITS, head->weights, WEIGHT_BITS, second, SECOND_REGISTERS);
    add_to(second, head->biases, SECOND_REGISTERS);
    rectify(second, SECOND_REGISTERS);
    Wide sums = _mm256_setzero_si256();
    for (int j = 0; j < SECOND_REGISTERS; j++)
        sums =
            _mm256_add_epi32(sums, _mm256_madd_epi16(second[j], ((const Wide *)head->outputs)[j]));
    return value_from(direct, sum_of(sums));
}

const Inference *inference_for(const Kit *kit) {
    static const Inference AVX2 = {describe, infer};
    return kit == &KIT_PORTABLE ? &INFERENCE_PORTABLE : &AVX2;
}

#else

const Inference *inference_for(const Kit *kit) {
    (void)kit;
    return &INFERENCE_PORTABLE;
}

#endif
