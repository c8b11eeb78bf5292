/* --anchor NAME=ELO, which fixes one bot's rating and moves the others with it. */
#pragma once

#include "cli/options.h"
#include "db/leaderboard.h"

/* Does nothing if the option was not given. */
bool anchor_apply(const Arguments *arguments, Leaderboard *leaderboard, Error *error);
