/* A tuning run, a generation at a time. Each hangs only on the seed and the one before it. */
#pragma once

#include "bots/tune/assessor.h"

enum {
    MIN_POPULATION = 4,
    MAX_POPULATION = 1000,
    MAX_GENERATIONS = 100000,
    MAX_TUNING_PAIRS = 100000,
};

typedef struct {
    Assessor assessor;
    const Strategy *strategy;
    int size, pairs; /* individuals, and pairs of games for each */
    int generation;  /* how many are done */
    Weights *ranked; /* the last of them, best first */
} Tuner;

typedef struct {
    double best, mean;
} GenerationFitness;

typedef struct {
    Weights weights;
    bool is_unchanged; /* nothing beat the working weights */
    /* From a rematch after the play-off, so free of the luck that helped to win that. */
    double fitness, working_fitness;
    int pairs;
} Champion;

/* These two return false, and change nothing, if the assessor was stopped. */
bool tuner_advance(Tuner *tuner, GenerationFitness *result);
/* The top of one generation is partly luck, so the best few meet again on many more openings. */
bool tuner_choose_champion(const Tuner *tuner, Champion *champion);

/* How many openings a run of so many generations deals, with the choice of its champion. */
long long tuner_openings_needed(const Tuner *tuner, int generations);
/* How many pairs are played for that choice. */
int tuner_playoff_pairs(const Tuner *tuner);
void tuner_free(Tuner *tuner);
