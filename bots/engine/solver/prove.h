/* The exact value of one position. */
#pragma once

#include "bots/engine/solver/solver.h"
#include "referee/rules/proof.h"

/* Unknown only if the budget is spent. Asking again carries on from what the table has kept. */
Value prove_value(Solver *solver, const Position *position);
