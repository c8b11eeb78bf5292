/* What the pieces of the exact solver share. Proofs are kept from one position to the next. */
#pragma once

#include "bots/engine/kit/kit.h"
#include "bots/engine/solver/budget.h"
#include "bots/engine/solver/table.h"

enum { SOLVER_MIN_SIZE = 3 };

typedef struct {
    const Kit *kit;
    ProofTable *table;
    Budget budget;
} Solver;

/* The table's `bytes` are all that a solver allocates. Release with solver_close(). */
static inline Solver solver_open(size_t bytes) {
    return (Solver){.kit = kit_best(), .table = proof_table_new(bytes)};
}

static inline void solver_close(Solver *solver) {
    proof_table_free(solver->table);
}
