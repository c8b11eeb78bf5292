/* A game for one: how long a bot lasts beside a king that never moves. */
#pragma once

#include "bots/bot.h"

/* The run ends when there is no step that is not next to the other king. */
int solo_turns_survived(Bot *bot, Opening opening, uint64_t seed);
