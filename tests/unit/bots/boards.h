/* Random positions, and the slow and plain answers that the bots' quick ones are checked by. */
#pragma once

#include "referee/rules/position.h"
#include "referee/rules/rng.h"

/* Any size and any two kings, with each other square open by that chance. */
Position boards_scattered(Rng *rng, double openness);
/* So many open squares, packed in a patch that may lie anywhere. The kings are in it, and apart. */
Position boards_patch(Rng *rng, int side, int open_squares);
/* At most so many, in a patch of 3x3 to 5x5 on a board of any size. The kings may touch. */
Position boards_cramped(Rng *rng, int room);
/* By trying every walk. */
int boards_longest_walk(Bitboard open, Square king);
/* For the side to move, by trying every legal move. */
bool boards_is_won(Position position);
