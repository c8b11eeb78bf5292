/*
 * This is the generalized SPRT, as chess engine testers use it. Each hypothesis fixes only the mean
 * score of a pair. The log-likelihood ratio (LLR) compares the best trinomial distributions with
 * those means, and the test stops when it crosses one of Wald's two bounds.
 */
#include "referee/stats/sprt.h"

#include <math.h>

enum { SCORES = 3, BISECTIONS = 50 };

void pair_counts_add(PairCounts *counts, int wins) {
    counts->lost += wins == 0;
    counts->split += wins == 1;
    counts->won += wins == 2;
}

int pair_counts_total(PairCounts counts) {
    return counts.lost + counts.split + counts.won;
}

/*
 * The log-likelihood that is lost by constraining the mean score to `mean`: the maximum over t of
 * the sum of n ln(1 + t (score - mean)). The usual normal approximation is badly wrong on
 * the short, lopsided runs that deterministic bots give.
 */
static double misfit(PairCounts counts, double mean) {
    const int n[SCORES] = {counts.lost, counts.split, counts.won};
    const double offsets[SCORES] = {0 - mean, 0.5 - mean, 1 - mean};
    double low = -1 / (1 - mean), high = 1 / mean, t = 0, sum = 0;
    /* The sum is concave, so the sign of its slope says which half holds the maximum. */
    for (int step = 0; step < BISECTIONS; step++) {
        double slope = 0;
        t = (low + high) / 2;
        for (int i = 0; i < SCORES; i++)
            slope += n[i] ? n[i] * offsets[i] / (1 + t * offsets[i]) : 0;
        if (slope > 0)
            low = t;
        else
            high = t;
    }
    for (int i = 0; i < SCORES; i++)
        sum += n[i] ? n[i] * log1p(t * offsets[i]) : 0;
    return sum;
}

double sprt_llr(const Sprt *sprt, PairCounts counts) {
    return misfit(counts, elo_expected_score(sprt->elo0)) -
           misfit(counts, elo_expected_score(sprt->elo1));
}

double sprt_lower_bound(const Sprt *sprt) {
    return log(sprt->beta / (1 - sprt->alpha));
}

double sprt_upper_bound(const Sprt *sprt) {
    return log((1 - sprt->beta) / sprt->alpha);
}

Rating sprt_estimate(PairCounts counts) {
    /* Half a lost pair and half a won one are added, which keeps both numbers finite. */
    double pairs = pair_counts_total(counts) + 1, won = counts.won + 0.5;
    double mean = (won + counts.split / 2.0) / pairs;
    double variance = (won + counts.split / 4.0) / pairs - mean * mean;
    return elo_rating(log(mean / (1 - mean)), variance / pairs / pow(mean * (1 - mean), 2));
}
