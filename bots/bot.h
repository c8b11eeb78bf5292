/* A strategy with its settings, playing one game at a time. It knows nothing of HTTP. */
#pragma once

#include "bots/strategy.h"

typedef struct {
    const Strategy *strategy;
    SettingValues values;
    char *version; /* the settings as given, so that history tells variants apart */
    Rng rng;
} Bot;

/* Checks "name" or "name:key=value,..." without opening anything. */
bool bot_check_spec(const char *spec, Error *error);
bool bot_open(Bot *bot, const char *spec, Error *error);
void bot_begin_game(Bot *bot, uint64_t seed);
/* The position must have a legal move. */
Square bot_move(Bot *bot, const Position *position);
void bot_close(Bot *bot);
