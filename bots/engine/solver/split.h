/*
 * Splits a solve by opening line into shards, which can run anywhere and share nothing.
 *
 * The lines are those that a proof would need if the network's guesses are right: one move for the
 * side that should win, and every move for the other. A line belongs to a shard by the hash of its
 * position. If a guess proves wrong, the same split with those proofs in the table gives the lines
 * that are needed instead.
 */
#pragma once

#include "bots/engine/solver/solver.h"

/*
 * Is given the shard's number and count. Fills in its lines, less those that the table makes
 * needless, and solves them in turn until all are done or the budget is cancelled.
 */
void split_solve(Solver *solver, const Position *position, SolverShard *shard);
