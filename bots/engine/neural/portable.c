/* The network's arithmetic in plain C. Sums wrap round and saturate just where AVX2's do. */
#include "bots/engine/kit/wide_portable.h"

/* The 7 x 7 squares round `centre`, with a row in each byte. */
KERNEL uint64_t window(Wide set, Square centre) {
    uint64_t rows = 0;
    for (int i = 0; i < 7; i++) {
        int row = centre / 16 + i - 3;
        uint64_t bits = row >= 0 && row < 16 ? (uint16_t)(set.words[row / 4] >> row % 4 * 16) : 0;
        rows |= (bits << 3 >> centre % 16 & 127) << 8 * i;
    }
    return rows;
}

#include "bots/engine/neural/features.h"

/* A layer's weighted sums, scaled down by `bits`. */
static inline void weigh(const int16_t *inputs, int input_count, const int16_t *weights, int bits,
                         int16_t *units, int unit_count) {
    uint32_t sums[FIRST_UNITS] = {0};
    for (int i = 0; i < input_count; i += 2)
        for (int unit = 0; unit < unit_count; unit++, weights += 2)
            sums[unit] +=
                (uint32_t)(inputs[i] * weights[0]) + (uint32_t)(inputs[i + 1] * weights[1]);
    for (int unit = 0; unit < unit_count; unit++)
        units[unit] = (int16_t)GREATER(INT16_MIN, LESSER((int32_t)sums[unit] >> bits, INT16_MAX));
}

static inline void add_to(int16_t *restrict units, const int16_t *restrict more, int unit_count) {
    for (int unit = 0; unit < unit_count; unit++)
        units[unit] = (int16_t)(units[unit] + more[unit]);
}

static inline void rectify(int16_t *units, int unit_count) {
    for (int unit = 0; unit < unit_count; unit++)
        units[unit] = (int16_t)GREATER(units[unit], 0);
}

static int infer(const NeuralNet *network, const NetInputs *features) {
    const Head *head = &network->heads[features->head];
    int16_t first[FIRST_UNITS], second[SECOND_UNITS];
    weigh(features->measures, MEASURES, (const int16_t *)network->weights, MEASURE_BITS, first,
          FIRST_UNITS);
    for (int i = 0; i < PATTERNS; i++)
        add_to(first, network->patterns[features->patterns[i]], FIRST_UNITS);
    int direct = first[0];
    rectify(first, FIRST_UNITS);
    weigh(first, FIRST_UNITS, (const int16_t *)head->weights, WEIGHT_BITS, second, SECOND_UNITS);
    add_to(second, head->biases, SECOND_UNITS);
    rectify(second, SECOND_UNITS);
    uint32_t sum = 0;
    for (int unit = 0; unit < SECOND_UNITS; unit++)
        sum += (uint32_t)(second[unit] * head->outputs[unit]);
    return value_from(direct, (int32_t)sum);
}

const Inference INFERENCE_PORTABLE = {describe, infer};
