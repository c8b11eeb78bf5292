/* Checking a finished game's record against the rules. */
#pragma once

#include "referee/game/record.h"

/* NULL if the moves are legal and lead to the verdict; or else what is wrong. Caller frees. */
char *audit_record(const GameRecord *record);
