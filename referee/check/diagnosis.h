/* Guessing the bug behind a fault, from the ones that real bots have had. */
#pragma once

#include "referee/game/record.h"

/* Can the side to move still move, but only to squares next to the other king? */
bool diagnosis_is_cornered(const Position *position);
/* A cause that is evident from the reply alone, or NULL. */
const char *diagnosis_of_reply(const GameRecord *record);
/* Each of the next three gives a cause if the game shows that bug, or else NULL. */
/* It stepped onto a visited square that no misreading would explain. */
const char *diagnosis_of_lost_track(const GameRecord *record);
/* Its illegal move would be legal if two-digit squares were as a careless reader sees them. */
const char *diagnosis_of_misreading(const GameRecord *record);
/* It faulted as soon as /start, or /play, had given it two digits. The first /play may
 * carry them too, and is blamed if the bot `has_read_start` with two digits in another game. */
const char *diagnosis_of_first_digits(const GameRecord *record, bool has_read_start);
/* A cause judged from the position and the kind of fault, whatever the game was meant to test. */
const char *diagnosis_of_play(const GameRecord *record);
