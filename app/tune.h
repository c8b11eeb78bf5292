/*
 * Tunes a strategy's weights (bots/tune/tuner.h) and keeps the run's files. The result goes to OUT.
 * Each generation is saved in OUT.checkpoint, from which the same request resumes, and
 * OUT.checkpoint.lock keeps a second run out.
 */
#pragma once

#include "bots/tune/tuner.h"

typedef struct {
    const char *spec;
    const char *opponents[MAX_OPPONENTS + 1]; /* specs, ending with NULL; none for solo fitness */
    int population, generations, pairs, threads;
    uint64_t seed;
    SizeSet sizes;
    const Openings *openings; /* without repeats */
    const char *out;
    const char *recipe; /* how to get these weights again; it becomes a comment in the file */
} TuneRequest;

/* Each of these may be NULL. The callbacks are called on the caller's thread. */
typedef struct {
    const atomic_int *stop;                              /* the run stops once this is not 0 */
    void (*on_begin)(void *context, const Tuner *tuner); /* after reading any checkpoint */
    void (*on_progress)(void *context, int pairs_begun); /* since the last generation ended */
    void (*on_generation)(void *context, GenerationFitness fitness);
    void *context;
} TuneObserver;

typedef struct {
    bool is_finished; /* so the champion is set and written; false if the run was stopped */
    int generations_saved;
    Champion champion;
} TuneResult;

/* The seed of the checkpoint for `out`. Leaves `seed` alone if there is none. */
void tune_find_seed(const char *out, uint64_t *seed);
bool tune_run(const TuneRequest *request, const TuneObserver *observer, TuneResult *result,
              Error *error);
