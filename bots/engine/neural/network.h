/*
 * The network that evaluates positions, and its file. It has two hidden layers of rectified units,
 * and works in integers, so that it gives the same answers on every machine.
 *
 * The first layer takes two kinds of input (features.h). A measure is a number, such as the lead in
 * territory. A pattern is one case out of many, such as which squares of a row are open, and picks
 * a ready-made vector to add. The later layers exist several times over, as heads: how the kings
 * stand to each other decides which head is used.
 */
#pragma once

#include "base/error.h"
#include "bots/engine/kit/kit.h"

#include <stddef.h>

enum {
    MEASURES = 36,
    PATTERNS = 20,        /* that a position shows */
    PATTERN_CASES = 2912, /* of all of them together */
    HEADS = 8,
    FIRST_UNITS = 64,
    SECOND_UNITS = 16,
};

/* The first of the measures. */
enum { TERRITORY_LEAD = 0 };

/* Fixed point: 1.0 is 1 << MEASURE_BITS in a measure, and 1 << WEIGHT_BITS everywhere else. */
enum { MEASURE_BITS = 8, WEIGHT_BITS = 10 };

/* The network's value is the log-odds that the side to move wins, times this. */
enum { VALUE_OF_A_LOGIT = 256 };

typedef struct {
    int16_t measures[MEASURES];
    uint16_t patterns[PATTERNS];
    uint8_t head;
    bool is_sealed;
} NetInputs;

/* Weights are by [pair of inputs][unit][input of the pair], which one instruction multiplies. */
typedef struct {
    int16_t weights[FIRST_UNITS / 2][SECOND_UNITS][2];
    int16_t biases[SECOND_UNITS];
    int16_t outputs[SECOND_UNITS];
} Head;

typedef struct {
    _Alignas(64) int16_t patterns[PATTERN_CASES][FIRST_UNITS];
    int16_t weights[MEASURES / 2][FIRST_UNITS][2];
    Head heads[HEADS];
} NeuralNet;

enum { NETWORK_WEIGHTS = sizeof(NeuralNet) / sizeof(int16_t) };

/* The first unit also goes straight to the output, so the value is not flat in a level game. */
static inline int value_from(int first_unit, int32_t head_output) {
    return (first_unit + (head_output >> WEIGHT_BITS)) / ((1 << WEIGHT_BITS) / VALUE_OF_A_LOGIT);
}

/* One build of the network's arithmetic. Like the kits, both builds give the same answers. */
typedef struct {
    /* The kings must not be next to each other. */
    void (*describe)(const Position *position, NetInputs *features);
    int (*infer)(const NeuralNet *network, const NetInputs *features);
} Inference;

extern const Inference INFERENCE_PORTABLE;
/* The one in the same instruction set as the kit. */
const Inference *inference_for(const Kit *kit);

/* All weights zero. Release with free(). */
NeuralNet *network_new(void);
/* The one that is built in. It lasts as long as the program. */
const NeuralNet *network_shipped(void);
/* Refuses a file that is damaged, or is not a network of this shape. Release with free(). */
NeuralNet *network_read(const char *path, Error *error);
/* All or nothing. */
bool network_write(const NeuralNet *network, const char *path, Error *error);

/* The odds and the chance of winning that a value stands for, the same on every machine. */
double value_odds(double value);
double value_chance(double value);
