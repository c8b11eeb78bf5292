/* Seeded random numbers: the same on every machine, and never global. */
#pragma once

#include "base/hash.h"

typedef struct {
    uint64_t seed, drawn;
} Rng;

static inline Rng rng_seeded(uint64_t seed) {
    return (Rng){.seed = hash_number(0, seed)};
}

static inline uint64_t rng_next(Rng *rng) {
    return hash_number(rng->seed, rng->drawn++);
}

/* From 0 up to, but not including, `bound`. */
static inline int rng_below(Rng *rng, int bound) {
    return (int)((rng_next(rng) >> 32) * (uint64_t)bound >> 32);
}

/* From 0 up to, but not including, 1. */
static inline double rng_fraction(Rng *rng) {
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}
