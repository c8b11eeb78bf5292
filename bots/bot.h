/*
 * A Bot is a strategy with its settings and weights, playing one game at a time. It is opened from
 * a spec, such as "search:depth=4". It takes any capture itself and asks the strategy for every
 * other move. It knows nothing of HTTP.
 */
#pragma once

#include "bots/strategy.h"

#define NO_DEADLINE INT64_MAX

typedef struct {
    const Strategy *strategy;
    SettingValues values;
    Weights weights;
    NeuralNet *network; /* NULL unless the settings name one */
    char *version;      /* the settings as given, so that history tells variants apart */
    const Kit *kit;
    void *state;
    Rng rng;
    Micros deadline;    /* for the next move; NO_DEADLINE at first */
    bool was_cut_short; /* on the last move */
    Thought thought;    /* about the last move */
} Bot;

/* Checks "name" or "name:key=value,...", and its weights or network, but opens no strategy. */
bool bot_check_spec(const char *spec, Error *error);
/* Do its settings name a file, such as weights or a memory? */
bool bot_spec_names_a_file(const char *spec);
bool bot_open(Bot *bot, const char *spec, Error *error);
void bot_begin_game(Bot *bot, uint64_t seed);
/* The position must have a legal move. A capture is always taken. */
Square bot_move(Bot *bot, const Position *position);
void bot_close(Bot *bot);
