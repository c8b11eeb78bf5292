/* The exact solver: every winning move of a position, and the move that lost a game. */
#pragma once

#include "bots/engine/path.h"
#include "referee/game/record.h"
#include "referee/rules/proof.h"

enum { SOLVER_MIN_SIZE = 3 };

/* Proofs are kept from one position to the next. */
typedef struct {
    const Kit *kit;
    ProofTable *table;
    Budget budget;
} Solver;

/* The table's `bytes` are all that a solver allocates. Release with solver_close(). */
static inline Solver solver_open(size_t bytes) {
    return (Solver){kit_best(), proof_table_new(bytes), {UNLIMITED}};
}

static inline void solver_close(Solver *solver) {
    proof_table_free(solver->table);
}

/*
 * These two work until they are done or the budget is cancelled. They keep their result up to date
 * as they go, so the budget's callback may read it.
 */

/* Each list of moves is in order of x, then y. */
void solver_solve(Solver *solver, const Position *position, Solution *solution);
/* Works back from the end through the loser's turns, as far as any given moves. A game in which
 * nobody moved has none. */
void solver_analyse(Solver *solver, const GameRecord *record, Postmortem *postmortem);
