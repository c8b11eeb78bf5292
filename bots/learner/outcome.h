/* The protocol announces no result, so the learner works it out from where the game stopped. */
#pragma once

#include "referee/rules/position.h"

typedef enum { OUTCOME_UNKNOWN, OUTCOME_WON, OUTCOME_LOST } Outcome;

/*
 * For the side that made the last move of `last`, and was never asked for another. Unknown if the
 * rules cannot explain that: someone was at fault, or the game was abandoned.
 */
Outcome outcome_infer(const Position *last);
