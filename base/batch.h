/* Spreads numbered jobs over threads. */
#pragma once

#include <stdbool.h>

/* Calls `work` once for each job. Jobs and threads are both numbered from 0. */
typedef struct {
    int jobs, threads;
    void (*work)(void *context, int thread, int job);
    /* Optional. Called on thread 0 now and then; false stops after the jobs in hand. */
    bool (*report)(void *context, int jobs_begun);
    void *context;
} Batch;

/* False if it was stopped. */
bool batch_run(const Batch *batch);
