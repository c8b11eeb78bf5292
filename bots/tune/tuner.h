/*
 * A tuning run: a genetic algorithm (genetics.h) over a strategy's weights, with fitness from games
 * (evaluator.h). Each generation depends only on the seed and the generation before, so a run that
 * resumes from a checkpoint ends with the same weights.
 *
 * The body of its checkpoint is the number of generations done, and the individuals, best first.
 */
#pragma once

#include "bots/tune/checkpoint.h"
#include "bots/tune/evaluator.h"

enum {
    MIN_POPULATION = 4,
    MAX_POPULATION = 1000,
    MAX_GENERATIONS = 100000,
    MAX_TUNING_PAIRS = 100000,
};

typedef struct {
    Evaluator evaluator;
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
    bool is_unchanged; /* nothing beat the initial weights */
    /* Measured in a rematch on new openings, so not inflated by luck in the play-off. */
    double fitness, initial_fitness;
    int pairs;
} Champion;

/* These two return false, and change nothing, if the evaluator was stopped. */
bool tuner_advance(Tuner *tuner, GenerationFitness *result);
/* The best of one generation may just be lucky, so the best few play off on many more openings. */
bool tuner_choose_champion(const Tuner *tuner, Champion *champion);

/* How many openings a run of so many generations uses, with its play-off and rematch. */
long long tuner_openings_needed(const Tuner *tuner, int generations);
/* How many pairs the play-off and the rematch take. */
int tuner_playoff_pairs(const Tuner *tuner);
void tuner_free(Tuner *tuner);

/* `settings` is whole lines, and holds everything that affects the result. Caller frees. */
char *checkpoint_write(const Tuner *tuner, const char *settings);
/* Restores the generation. Refuses a damaged text, or one with other settings. */
bool checkpoint_read(const char *text, const char *settings, Tuner *tuner, Error *error);
