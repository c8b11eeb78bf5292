/*
 * The network in floating point, as it is trained: by Adam, on the cross-entropy between its chance
 * of winning and a sample's. Every sum is taken in a fixed order, so the same samples give the same
 * weights on every machine.
 */
#pragma once

#include "bots/train/selfplay.h"

typedef struct {
    float weights[FIRST_UNITS][SECOND_UNITS];
    float biases[SECOND_UNITS];
    float outputs[SECOND_UNITS];
} ModelHead;

typedef struct {
    float patterns[PATTERN_CASES][FIRST_UNITS];
    float weights[MEASURES][FIRST_UNITS];
    ModelHead heads[HEADS];
} ModelWeights;

/* Plain data, so that a checkpoint can hold it as it is. */
typedef struct {
    ModelWeights values;
    ModelWeights momentum, power; /* Adam's running means of the gradient and of its square */
    double warmth; /* how much of those means is real, rather than their start at 0 */
} Model;

enum { BATCH_SAMPLES = 1024 };

/* Sets the weights at random. */
void model_start(Model *model, Rng rng);
/* Learns from `batches` batches of samples drawn at random. Returns the mean squared error. */
double model_fit(Model *model, const Sample *samples, int count, int batches, float rate, Rng rng);
void model_quantize(const Model *model, NeuralNet *network);
