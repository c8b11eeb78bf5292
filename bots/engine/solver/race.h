/* Kings that are sealed off from each other: the one with the longer path wins. */
#pragma once

#include "bots/engine/solver/solver.h"

/* Is there a path of so many steps through `open` squares? */
bool race_can_walk(Solver *solver, const Bitboard *open, Square from, int steps);
/* Does the side to move win? The kings must be unable to meet. */
bool race_is_won(Solver *solver, const Position *position);
