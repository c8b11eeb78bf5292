/*
 * Trains a network for `neural` (bots/train/trainer.h) and keeps the run's files. The result goes
 * to OUT. Until then the run is saved now and then in OUT.checkpoint, from which the same request
 * resumes, and OUT.checkpoint.lock keeps a second run out.
 */
#pragma once

#include "bots/train/trainer.h"

#include <stdatomic.h>

typedef struct {
    Recipe recipe;
    bool has_own_seed; /* or else a checkpoint's seed replaces the recipe's */
    int threads;
    const char *out;
} TrainRequest;

/* The callbacks are called on the caller's thread. */
typedef struct {
    const atomic_int *stop;                                  /* the run stops once this is not 0 */
    void (*on_begin)(void *context, const Trainer *trainer); /* after reading any checkpoint */
    void (*on_progress)(void *context, const Trainer *trainer, int games_begun);
    void (*on_generation)(void *context, const Trainer *trainer);
    void *context;
} TrainObserver;

/* Returns how many generations are saved. If that is all of them, the network is written. */
int train_run(const TrainRequest *request, const TrainObserver *observer, Error *error);
