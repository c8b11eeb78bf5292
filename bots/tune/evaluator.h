/*
 * The tuner's fitness function. It measures candidate weights by playing games in this process:
 * against opponents, or solo, where the score is the turns survived beside a king that never moves.
 * Every candidate gets the same openings and seeds, and the number of threads changes no result.
 */
#pragma once

#include "bots/bot.h"
#include "referee/rules/openings.h"

#include <stdatomic.h>

enum { MAX_OPPONENTS = 4 };

/* Shuffled openings, in which the sizes take turns, so that each keeps its share in a long run. */
typedef struct {
    Openings by_size[MAX_SIZE - MIN_SIZE + 1]; /* one list for each size in use */
    int size_count;
} OpeningCycle;

/* The bots of one thread. */
typedef struct {
    Bot candidate, opponents[MAX_OPPONENTS];
} Players;

typedef struct {
    Players *players; /* by thread */
    int threads;
    int opponent_count; /* each opening gets one of them at random; 0 for solo fitness */
    Weights initial;    /* those that the spec loads */
    OpeningCycle openings;
    uint64_t seed;
    /* These may be NULL. A measurement is abandoned once `stop` is not 0. */
    const atomic_int *stop;
    void (*report)(void *context, int pairs_begun);
    void *context;
} Evaluator;

/* Every candidate plays `pairs` pairs of games, on the openings from number `first` on. */
typedef struct {
    const Weights *candidates;
    int count;
    long long first;
    int pairs;
    int pairs_before; /* added to those reported, so that one count can span two trials */
} Trial;

/* There must be at least one opening. Release with cycle_free(). */
OpeningCycle cycle_shuffled(const Openings *openings, uint64_t seed);
/* A size repeats its openings only when it has used them all. */
Opening cycle_opening(const OpeningCycle *cycle, long long number);
/* How many openings come before the first repeat. */
long long cycle_fresh_count(const OpeningCycle *cycle);
uint64_t cycle_fingerprint(const OpeningCycle *cycle);
void cycle_free(OpeningCycle *cycle);

/* A solo game ends when every step is next to the other king. */
int solo_turns_survived(Bot *bot, Opening opening, uint64_t seed);

/* Checks that a spec can take part, without opening it: a learner would create its memory file. */
bool evaluator_check_player(const char *spec, Error *error);
/* `opponents` are specs, ending with NULL. The caller then sets the openings and the seed. */
bool evaluator_open(Evaluator *evaluator, const char *spec, const char *const *opponents,
                    int threads, Error *error);
/* For each candidate, the share of games won, or the mean turns survived. False if stopped. */
bool evaluator_measure(const Evaluator *evaluator, Trial trial, double *fitness);
/* Needed even if evaluator_open() failed. */
void evaluator_close(Evaluator *evaluator);
