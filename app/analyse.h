/* Analyses many stored games on all cores, and stores what it finds. */
#pragma once

#include "db/history.h"
#include "reports/losses.h"

#include <stdatomic.h>

/* Each loss is held in memory, and this many take a day of CPU. */
enum { MOST_LOSSES = 100000 };

typedef struct {
    int effort, threads;
    bool stores;
    const atomic_int *stop; /* once it is not 0, the games in hand are dropped */
    /* These are called on any thread, but one call at a time. */
    void (*on_progress)(void *context, int done, int total);
    void (*on_unstored)(void *context, const Error *why); /* once; the work goes on unstored */
    void *context;
} AnalyseOptions;

/*
 * Adds the games to `losses`, each with its analysis. A stored one is used if it took as much
 * effort, and a game that repeats another is not worked out twice. If it was stopped, some lack
 * one.
 */
bool analyse_games(Store *store, const GameIds *games, const AnalyseOptions *options,
                   LostGames *losses, Error *error);
