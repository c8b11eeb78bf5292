/* Hashes. Seeds and stored fingerprints are made of these, so their values must never change. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Each folds one more value into `hash`. */
static inline uint64_t hash_number(uint64_t hash, uint64_t number) {
    /* The SplitMix64 finaliser. */
    uint64_t mixed = (hash + 0x9E3779B97F4A7C15U) ^ (number * 0xD1342543DE82EF95U);
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBU;
    return mixed ^ (mixed >> 31);
}

static inline uint64_t hash_string(uint64_t hash, const char *string) {
    for (; *string; string++)
        hash = hash_number(hash, (unsigned char)*string);
    return hash_number(hash, 0);
}
