/* Guessing the bug behind a fault, from the ones that real bots have had. */
#pragma once

#include "referee/game/record.h"

/* Can the side to move still move, but only to squares next to the other king? */
bool diagnosis_is_cornered(const Position *position);
/* A cause that is evident from the reply alone, or NULL. */
const char *diagnosis_of_reply(const GameRecord *record);
/* A cause judged from the position and the kind of fault, whatever the game was meant to test. */
const char *diagnosis_of_play(const GameRecord *record);
