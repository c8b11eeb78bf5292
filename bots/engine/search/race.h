/* Once the kings are sealed off from each other, the longer walk wins. */
#pragma once

#include "bots/engine/kit/kit.h"
#include "bots/engine/search/effort.h"

/* The longest walk has from `length` to `at_most` steps. */
typedef struct {
    int length, at_most;
    Square first_step; /* of one with `length`, unless that is 0 */
} Route;

typedef enum { RACE_LOST = -1, RACE_UNDECIDED, RACE_WON } RaceResult;

/* Each spends about `allowance` nodes on a king at most, and is exact if that is enough. */
Route race_longest_route(const Bitboard *open, Square king, int64_t allowance, Effort *effort);
/* For the side to move. The kings must be sealed off. */
RaceResult race_judge(const Position *position, int64_t allowance, Effort *effort);
