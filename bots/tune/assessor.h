/* How good some weights are, by games in this process. The number of threads changes nothing. */
#pragma once

#include "bots/bot.h"
#include "bots/tune/deck.h"

#include <stdatomic.h>

enum { MAX_OPPONENTS = 4 };

/* One thread's own. */
typedef struct {
    Bot candidate, opponents[MAX_OPPONENTS];
} Bench;

typedef struct {
    Bench *benches;
    int threads;
    int opponent_count; /* each opening gets one of them, by lot */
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
    int pairs_before; /* added to those reported, so that one count can span two trials */
} Trial;

/*
 * `opponents` is a spec, or several as "A + B", since weights bred against one bot may be poor
 * against the rest. With NULL, fitness is solo. The caller then sets the deck and the seed.
 */
bool assessor_open(Assessor *assessor, const char *spec, const char *opponents, int threads,
                   Error *error);
/* For each candidate, the share of games won, or the mean turns survived. False if stopped. */
bool assessor_measure(const Assessor *assessor, Trial trial, double *fitness);
void assessor_close(Assessor *assessor);
