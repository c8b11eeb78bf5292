/* How far a king can see in straight lines. */
#pragma once

#include "referee/rules/position.h"

/* The open squares on the eight rays from `from`, each ending at the first that is not. */
int rays_cast(const Bitboard *open, Square from);
