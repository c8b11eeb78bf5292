/*
 * Plays two shipped bots against each other inside this process, on many threads. The games are
 * those that the same tournament would have over HTTP. None is stored.
 */
#pragma once

#include "reports/sim.h"

/* Each callback may be NULL. They are called on the caller's thread. */
typedef struct {
    void (*on_progress)(void *context, int pairs_begun);
    void (*on_game)(void *context, const GameRecord *record); /* in the order of the schedule */
    void *context;
} SimObserver;

/* The tournament has two entrants. Its concurrency is the number of threads, or 0 for one a core.
 */
bool sim_run(const Tournament *tournament, const SimObserver *observer, SimResult *result,
             Error *error);
