/* Exhaustive searches too plain to be wrong, and positions small enough for them. */
#pragma once

#include "tests/unit/support.h"

enum { TEST_TABLE_BYTES = 1 << 20 };

/* Does the side to move win? Tries captures and unsafe moves like any other. */
bool naive_is_won(Position position);
/* The kings and at most `room` open squares, in a patch of 3x3 to 5x5 on a board of any size. */
Position naive_position(Rng *rng, int room);
/* The top row first, with spaces between rows: X is to move, O waits, . is open and # is not. */
Position position_drawn(const char *rows);
/* "2|2 2|3". Caller frees. */
char *moves_text(const Moves *moves);
