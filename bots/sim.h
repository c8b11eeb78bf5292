/*
 * Games between shipped bots inside this process. They are the same games as over HTTP, move for
 * move. A Batch spreads many such games over threads.
 */
#pragma once

#include "bots/bot.h"
#include "referee/game/record.h"

/* Plays a dealt record to its end, and sets its moves, winner and reason. `bots` is by seat. */
void sim_play(Bot *const bots[SEATS], GameRecord *record);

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
