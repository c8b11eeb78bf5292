/* Solves a position or analyses a game, within limits of time and memory. */
#pragma once

#include "bots/engine/solver.h"
#include "reports/game.h"

#include <stdatomic.h>

typedef struct {
    double max_seconds; /* 0 for no limit */
    int memory_mib;
    int effort; /* for a game, as a multiple of the usual work; 0 means 1 */
    /* These may be NULL. The solver stops, keeping what it has proven, once `stop` is not 0. */
    const atomic_int *stop;
    /* Called many times a second. `ply` is the one being solved, or 0 for a lone position. */
    void (*on_progress)(void *context, int ply, const Solution *solution, SolverStats stats);
    void *context;
} SolveOptions;

SolverStats solve_position(const Position *position, const SolveOptions *options,
                           Solution *solution);
/*
 * Finds the move that lost a game. With `max_seconds`, any time that is left goes into more proofs.
 * Refuses a record that does not hold a legal game.
 */
bool solve_game(const GameRecord *record, const SolveOptions *options, Analysis *analysis,
                Error *error);
