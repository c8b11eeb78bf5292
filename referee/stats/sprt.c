#include "referee/stats/sprt.h"

#include <math.h>

enum { SCORES = 3, BISECTIONS = 50 };

void pair_counts_add(PairCounts *counts, int wins) {
    ++*(wins == 0 ? &counts->lost : wins == 1 ? &counts->split : &counts->won);
}

int pair_counts_total(PairCounts counts) {
    return counts.lost + counts.split + counts.won;
}

/*
 * How much likelihood is lost by holding the mean score to `mean`: the maximum over t of
 * the sum of n ln(1 + t (score - mean)). The usual shortcut by mean and variance is far out on
 * the short, lopsided runs that deterministic bots give.
 */
static double misfit(PairCounts counts, double mean) {
    const int n[SCORES] = {counts.lost, counts.split, counts.won};
    const double offsets[SCORES] = {0 - mean, 0.5 - mean, 1 - mean};
    double low = -1 / (1 - mean), high = 1 / mean, t = 0, sum = 0;
    /* The sum is concave, so the sign of its slope says which half holds the top. */
    for (int step = 0; step < BISECTIONS; step++) {
        double slope = 0;
        t = (low + high) / 2;
        for (int i = 0; i < SCORES; i++)
            slope += n[i] ? n[i] * offsets[i] / (1 + t * offsets[i]) : 0;
        *(slope > 0 ? &low : &high) = t;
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
