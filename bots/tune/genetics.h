/* The genetic operators. They know nothing of games, and never leave a weight's bounds. */
#pragma once

#include "bots/weights.h"
#include "referee/rules/rng.h"

/* The first is `working` itself, and the rest are scattered round it. */
void genetics_seed(const Weight *table, const Weights *working, Weights *population, int size,
                   Rng *rng);
/* Puts the best first. Equals keep their order, so an elite is not unseated by a tie. */
void genetics_rank(Weights *population, double *fitness, int size);
/* A parent's place in a ranked population: the best of a few drawn by lot. */
int genetics_select(int size, Rng *rng);
/* Each weight lies somewhere between the parents'. */
Weights genetics_cross(const Weight *table, const Weights *a, const Weights *b, Rng *rng);
/* Nudges each weight with that chance. */
void genetics_mutate(const Weight *table, Weights *weights, double chance, Rng *rng);
/* How many of the best live on unchanged. */
int genetics_elites(int size);
/* The generation after a ranked one. */
void genetics_breed(const Weight *table, const Weights *ranked, Weights *children, int size,
                    Rng *rng);
Weights genetics_average(const Weight *table, const Weights *individuals, int count);
