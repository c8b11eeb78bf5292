/* How good some weights are, by games in this process. The number of threads changes nothing. */
#pragma once

#include "bots/bot.h"
#include "bots/tune/deck.h"

#include <stdatomic.h>

/* One thread's own. */
typedef struct {
    Bot candidate, opponent;
} Bench;

typedef struct {
    Bench *benches;
    int threads;
    bool is_solo;
    Weights working; /* those that the spec loads */
    Deck deck;
    uint64_t seed;
    /* These may be NULL. A measurement is given up once `stop` is not 0. */
    const atomic_int *stop;
    void (*report)(void *context, int pairs_begun);
    void *context;
} Assessor;

/* Every candidate plays the same pairs, whose openings are dealt from number `first` on. */
typedef struct {
    const Weights *candidates;
    int count;
    long long first;
    int pairs;
} Trial;

/* Without an opponent, fitness is solo. The caller then sets the deck and the seed. */
bool assessor_open(Assessor *assessor, const char *spec, const char *opponent, int threads,
                   Error *error);
/* For each candidate, the share of games won, or the mean turns survived. False if stopped. */
bool assessor_measure(const Assessor *assessor, Trial trial, double *fitness);
void assessor_close(Assessor *assessor);

/* The other king stays put. The run ends when there is no step that is not next to it. */
int solo_turns_survived(Bot *bot, Opening opening, uint64_t seed);
