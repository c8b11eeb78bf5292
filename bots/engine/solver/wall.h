/*
 * Proves a win without trying the loser's moves. The winner looks for one fixed walk that walls off
 * a region for itself, and is safe whatever the other king does meanwhile. If it then has more
 * steps left than the other could have with all the rest of the board, it wins.
 */
#pragma once

#include "bots/engine/path.h"

/* For the side to move. False proves nothing, since the search for a walk is a short one. */
bool wall_wins(const Racer *racer, const Position *position);
