/* What a shipped bot must provide. catalog.c lists them all. */
#pragma once

#include "bots/settings.h"
#include "referee/base/clock.h"
#include "referee/rules/position.h"
#include "referee/rules/rng.h"

/* One decision. There is at least one legal move, and none of them is a capture. */
typedef struct {
    Position position;
    Moves moves;
    Rng *rng; /* seeded for this game; the only randomness allowed */
} Turn;

typedef struct {
    const char *name;
    const char *summary;
    bool is_a_tool; /* so it stays out of the demo */
    Setting settings[MAX_SETTINGS];
    Square (*choose)(Turn *turn);
} Strategy;

extern const Strategy STRATEGY_REFERENCE, STRATEGY_RANDOM, STRATEGY_SPARRING;
