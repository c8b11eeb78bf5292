/* Games between shipped bots in this process: the same games as over HTTP, without the HTTP. */
#pragma once

#include "bots/bot.h"
#include "referee/game/record.h"

/* Plays a dealt record to its end, and sets its moves, winner and reason. `bots` is by seat. */
void sim_play(Bot *const bots[SEATS], GameRecord *record);
