/*
 * Longest paths. Once the kings are sealed off from each other the game is a race, and the king
 * with the longer path wins. If the paths are equal, the side to move runs out first and loses.
 */
#pragma once

#include "bots/engine/budget.h"
#include "bots/engine/kit/kit.h"
#include "bots/engine/proofs.h"

/* The longest path has from `length` to `at_most` steps. */
typedef struct {
    int length, at_most;
    Square first_step; /* of a path of `length` steps, unless that is 0 */
} Path;

typedef enum { RACE_LOST = -1, RACE_UNDECIDED, RACE_WON } RaceResult;

/* cuts_find(), charged as the nodes that take the same time. */
static inline Cuts path_find_cuts(const Bitboard *open, Square king, Budget *budget) {
    Cuts cuts = cuts_find(open, king);
    budget_spend(budget, 1 + cuts.reachable / 4);
    return cuts;
}

/* The nodes that a sealed position may spend on its race, in place of a search to that depth. */
static inline int64_t race_allowance(int depth) {
    return INT64_C(16) << LESSER(depth, 48);
}

/* Spends about `allowance` nodes at most, and is exact if that is enough. */
Path path_longest(const Bitboard *open, Square king, int64_t allowance, Budget *budget);
/* For the side to move, with that allowance for each king. The kings must be sealed off. */
RaceResult race_judge(const Position *position, int64_t allowance, Budget *budget);

/* For the solver's questions, which are answered exactly unless the budget runs out. */
typedef struct {
    const Kit *kit;
    ProofTable *table; /* keeps what is proven */
    Budget *budget;
} Racer;

/* Is there a path of `steps` steps? */
bool path_exists(const Racer *racer, const Bitboard *open, Square king, int steps);
/* For the side to move. The kings must be sealed off. */
bool race_is_won(const Racer *racer, const Position *position);
