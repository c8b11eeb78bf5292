/* What a shipped bot must provide. catalog.c lists them all. */
#pragma once

#include "base/clock.h"
#include "bots/engine/kit/kit.h"
#include "bots/engine/neural/network.h"
#include "bots/settings.h"
#include "bots/weights.h"
#include "referee/rules/rng.h"

/* Settings for any strategy that uses random numbers, weights or a network. bot.c acts on them. */
#define SEED_SETTING                                                                               \
    { "seed", "mixed with each game's Kings-Seed", 0, INT32_MAX, 0 }
#define WEIGHTS_SETTING                                                                            \
    {                                                                                              \
        "weights", "a file from kings tune, or \"start\" for the values before tuning",            \
            .is_file = true                                                                        \
    }
#define NETWORK_SETTING                                                                            \
    { "network", "a file from kings tune neural", .is_file = true }

/* What goes into the `info` of a reply. */
typedef struct {
    bool is_told;
    int depth; /* in plies */
    int score; /* as in an analysis: from -1000, a proven loss, to 1000 */
    int64_t nodes;
} Thought;

/* One decision. The side to move has a legal move, and cannot capture. */
typedef struct {
    Position position;
    const Kit *kit;
    const SettingValues *settings;
    const double *weights;    /* by place in the strategy's table */
    const NeuralNet *network; /* NULL unless the settings name one */
    void *state;              /* from open() */
    Rng *rng;                 /* seeded for this game; the only randomness allowed */
    Micros deadline;          /* on clock_steady(); it overrides every setting */
    bool was_cut_short;       /* set this if the deadline changed how far it thought */
    Thought thought;          /* set this to tell the referee about the move */
} Turn;

/* Unless it keeps memory, a game's moves may depend on nothing that came before begin_game(). */
typedef struct {
    const char *name;
    const char *summary;
    bool is_a_tool;            /* so it stays out of the demo */
    bool thinks;               /* for long enough to need a core */
    bool keeps_memory;         /* from game to game */
    const char *demo_settings; /* may be NULL */
    Setting settings[MAX_SETTINGS];
    const Weight *weights;      /* may be NULL */
    const unsigned char *tuned; /* the text of its shipped weights; may be NULL */
    Square (*choose)(Turn *turn);
    /* The rest may be NULL. open() returns the state for close() to free, or NULL with an error. */
    void *(*open)(const SettingValues *settings, Error *error);
    void (*begin_game)(void *state);
    /* Sees each of its own moves, captures too. */
    void (*moved)(void *state, const Position *before, Square to);
    void (*close)(void *state);
} Strategy;

extern const Strategy STRATEGY_REFERENCE;
extern const Strategy STRATEGY_RANDOM;
extern const Strategy STRATEGY_FLOOD;
extern const Strategy STRATEGY_FORAGER;
extern const Strategy STRATEGY_LEARNER;
extern const Strategy STRATEGY_SEARCH;
extern const Strategy STRATEGY_NEURAL;
extern const Strategy STRATEGY_SPARRING;
