/* Games between shipped bots in this process: the same games as over HTTP, without the HTTP. */
#pragma once

#include "bots/bot.h"
#include "referee/game/record.h"

/* Plays a dealt record to its end, and sets its moves, winner and reason. `bots` is by seat. */
void sim_play(Bot *const bots[SEATS], GameRecord *record);

/* Calls `work` once for each job from 0 up, on so many threads, each known by its number. */
typedef struct {
    int jobs, threads;
    void (*work)(void *context, int thread, int job);
    /* Optional. Called on thread 0 now and then; false stops after the jobs in hand. */
    bool (*report)(void *context, int jobs_begun);
    void *context;
} Batch;

/* False if it was stopped. */
bool sim_run_batch(const Batch *batch);
