/*
 * The operators of a real-valued genetic algorithm: tournament selection, blend crossover, Gaussian
 * mutation and elitism. They know nothing of games, and keep every weight within its bounds.
 */
#pragma once

#include "bots/weights.h"
#include "referee/rules/rng.h"

/* The first is `initial` itself, and the rest are scattered round it. */
void genetics_seed(const Weight *table, const Weights *initial, Weights *population, int size,
                   Rng *rng);
/* Puts the best first. Equals keep their order, so an elite is not unseated by a tie. */
void genetics_rank(Weights *population, double *fitness, int size);
/* Tournament selection with three candidates. Returns an index into a ranked population. */
int genetics_select(int size, Rng *rng);
/* Blend crossover: each weight is drawn uniformly from between the parents'. */
Weights genetics_cross(const Weight *table, const Weights *a, const Weights *b, Rng *rng);
/* Adds noise to each weight with probability `chance`. */
void genetics_mutate(const Weight *table, Weights *weights, double chance, Rng *rng);
/* How many of the best live on unchanged. */
int genetics_elites(int size);
/* The generation after a ranked one. */
void genetics_breed(const Weight *table, const Weights *ranked, Weights *children, int size,
                    Rng *rng);
Weights genetics_average(const Weight *table, const Weights *individuals, int count);
