/* Using up an area that the other king cannot enter, in as many moves as possible. */
#pragma once

#include "referee/rules/position.h"

/* How good it is for a lone king to step onto `to`, which is open. Higher is better. */
int filler_score(const Bitboard *open, Square to);
