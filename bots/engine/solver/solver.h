/* The exact solver: every winning move of a position, and the move that lost a game. */
#pragma once

#include "bots/engine/solver/prover.h"
#include "referee/game/record.h"

enum { SOLVER_MIN_SIZE = 3 };

/* Any but the first may be left at zero. */
typedef struct {
    size_t bytes;  /* for all its tables */
    int threads;   /* with one, the same work always takes the same nodes */
    uint64_t seed; /* for the hash keys and the order of moves; it never changes a value */
    const Kit *kit;
} SolverSetup;

/* Proofs are kept from one position to the next. Release with solver_close(). */
typedef struct {
    Crew *crew;
    Prover **provers; /* by thread */
    Budget budget;    /* for all of them together. Its callback runs on the caller's thread */
} Solver;

Solver solver_open(SolverSetup setup);
void solver_close(Solver *solver);

/* Unknown only if the budget is spent. Asking again carries on from what the table has kept. */
Value solver_value(Solver *solver, const Position *position);

/*
 * These three work until they are done or the budget is cancelled. They keep their result up to
 * date as they go, so the budget's callback may read it.
 */

/* Each list of moves is in order of x, then y. */
void solver_solve(Solver *solver, const Position *position, Solution *solution);
/* The same, but it tries the most promising move first, and stops at one that wins. */
void solver_decide(Solver *solver, const Position *position, Solution *solution);
/* Works back from the end through the loser's turns, as far as any given moves. A game in which
 * nobody moved has none. */
void solver_analyse(Solver *solver, const GameRecord *record, Postmortem *postmortem);
