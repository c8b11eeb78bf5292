/*
 * What `search` and `neural` do alike on a turn. They play a forced move at once, follow their
 * longest path once the kings are sealed off, and otherwise search within their limits.
 */
#pragma once

#include "bots/engine/path.h"
#include "bots/engine/transpositions.h"
#include "bots/strategy.h"

/* The first rows of such a strategy's settings. */
enum { SETTING_DEPTH, SETTING_NODES, SETTING_TIME };

#define LIMIT_SETTINGS(usual_nodes)                                                                \
    {"depth", "the most plies to look ahead; 0 for no limit", 0, MAX_PLIES},                       \
        {"nodes", "the most nodes for a move; " #usual_nodes " if no limit is given", 0,           \
         INT32_MAX},                                                                               \
    {                                                                                              \
        "time", "the most ms for a move, so games vary; 0 for no limit", 0, INT32_MAX              \
    }

/* Is given a position with two or more safe moves, in which the kings can still meet. */
typedef Choice Deepen(const Turn *turn, int max_depth, Budget *budget);

/* A table of a size that suits the settings, as the strategy's state. */
TranspositionTable *thinking_table_new(const SettingValues *settings, int64_t usual_nodes);
void thinking_table_free(void *table);
/* The choice has a depth of 0, and no value, unless it came from a search. */
Choice think(Turn *turn, int64_t usual_nodes, Deepen *deepen);
