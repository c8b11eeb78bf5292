/* Every winning move of a position, and the move that lost a game. */
#pragma once

#include "bots/engine/solver/solver.h"
#include "referee/game/record.h"
#include "referee/rules/proof.h"

/*
 * These work until they are done or the budget is cancelled. They keep their result up to date as
 * they go, so the budget's callback may read it.
 */

/* Each list is in order of x, then y. */
void solve_position(Solver *solver, const Position *position, Solution *solution);
/* Works back from the end through the loser's turns. A game with no moves has none. */
void solve_game(Solver *solver, const GameRecord *record, Postmortem *postmortem);
