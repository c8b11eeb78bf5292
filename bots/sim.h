/*
 * Games between shipped bots inside this process. They are the same games as over HTTP, move for
 * move.
 */
#pragma once

#include "bots/bot.h"
#include "referee/game/record.h"

/* Plays a dealt record to its end, and sets its moves, winner and reason. `bots` is by seat. */
void sim_play(Bot *const bots[SEATS], GameRecord *record);
