/* What the learner's experience of a position leaves it to choose from. */
#pragma once

#include "bots/learner/book.h"

/*
 * Of `allowed`: the best move, if it has been winning; or else those not yet tried; or else the
 * least bad. `entry` is NULL for an unknown position.
 */
Moves recall_moves(const Entry *entry, Moves allowed);
