/*
 * Trains a network from nothing, in generations. In each, the network plays games against itself
 * while the model learns from the games of the generations before. The two go on side by side, and
 * neither sees the other's work until both are done, so the number of threads changes nothing.
 */
#pragma once

#include "bots/train/model.h"

/* All that the network depends on. */
typedef struct {
    uint64_t seed;
    int generations;
    int games; /* in each generation */
} Recipe;

/* Release with trainer_free(). */
typedef struct {
    Recipe recipe;
    int generation; /* how many are done */
    Model *model;
    Samples samples; /* of the latest generations, oldest first */
    double error;    /* the root mean square, in the last generation's learning */
} Trainer;

Trainer trainer_new(Recipe recipe);
void trainer_free(Trainer *trainer);
/*
 * Does one generation. `report` is as for a Batch. If it returns false, so does this, and the
 * trainer is as it was.
 */
bool trainer_advance(Trainer *trainer, int threads, bool (*report)(void *context, int games_begun),
                     void *context);
/* Release with free(). */
NeuralNet *trainer_network(const Trainer *trainer);

bool trainer_save(const Trainer *trainer, const char *path, Error *error);
bool trainer_load(Trainer *trainer, const char *path, Error *error);
