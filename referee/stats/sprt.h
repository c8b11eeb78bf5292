/* The sequential probability ratio test on pairs of games. docs/ratings.md gives the method. */
#pragma once

#include "referee/stats/elo.h"

/* Pairs by their score for the side under test: 0, a half or 1. */
typedef struct {
    int lost, split, won;
} PairCounts;

typedef struct {
    double elo0, elo1;  /* the hypotheses; elo0 is the lower */
    double alpha, beta; /* the chance of a wrong pass at elo0, and of a wrong fail at elo1 */
} Sprt;

/* Counts a pair in which the side under test won so many games. */
void pair_counts_add(PairCounts *counts, int wins);
int pair_counts_total(PairCounts counts);
/* The log-likelihood ratio of elo1 to elo0. */
double sprt_llr(const Sprt *sprt, PairCounts counts);
double sprt_lower_bound(const Sprt *sprt);
double sprt_upper_bound(const Sprt *sprt);
/* The Elo difference. Finite, and with an error above zero, even for a sweep or all splits. */
Rating sprt_estimate(PairCounts counts);
