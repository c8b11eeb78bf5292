/* Solves a position or analyses a game, within limits of time and memory. */
#pragma once

#include "bots/engine/solver/solver.h"
#include "reports/game.h"

#include <stdatomic.h>

typedef struct {
    int ply;                  /* of a game, that is being solved; or 0 */
    const Solution *solution; /* so far. One of this and the next is NULL */
    const SolverShard *shard;
    SolverStats stats;
} SolveProgress;

typedef struct {
    double max_seconds; /* 0 for no limit */
    int memory_mib;
    int effort; /* for a game, as a multiple of the usual work; 0 means 1 */
    /* For a position. */
    bool wants_value_only; /* and not every winning move */
    int threads;
    uint64_t seed;
    const char *checkpoint; /* may be NULL */
    void (*on_checkpoint_read)(void *context, ProofsRead read);
    /* These may be NULL. The solver stops, keeping what it has proven, once `stop` is not 0. */
    const atomic_int *stop;
    void (*on_progress)(void *context, const SolveProgress *progress); /* many times a second */
    void *context;
} SolveOptions;

/* These two fail only if the checkpoint cannot be read or written. */
bool solve_position(const Position *position, const SolveOptions *options, Solution *solution,
                    SolverStats *stats, Error *error);
/* Is given the shard's number and count, and fills in the rest. */
bool solve_shard(const Position *position, const SolveOptions *options, SolverShard *shard,
                 SolverStats *stats, Error *error);
/*
 * Finds the move that lost a game. With `max_seconds`, any time that is left goes into more proofs.
 * Refuses a record that does not hold a legal game.
 */
bool solve_game(const GameRecord *record, const SolveOptions *options, Analysis *analysis,
                Error *error);
