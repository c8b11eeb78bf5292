/* The learner's weighted random choice, for where it has nothing better to go on. */
#pragma once

#include "referee/rules/position.h"
#include "referee/rules/rng.h"

typedef enum { STAGE_EARLY, STAGE_MIDDLE, STAGE_LATE, STAGES } Stage;

/* Early until a sixth of the board is used, and late from half. */
Stage guess_stage(const Position *position);
/* At least 1, so that every move is tried in the end. */
int guess_weight(const Position *position, Square to);
/* One of `moves`, which is not empty, in proportion to its weight. */
Square guess_move(const Position *position, const Moves *moves, Rng *rng);
