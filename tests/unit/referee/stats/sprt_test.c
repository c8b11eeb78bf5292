#include "tests/unit/support.h"

#include "base/file.h"
#include "referee/stats/sprt.h"

#include <math.h>

static const Sprt NO_REGRESSION = {-10, 0, 0.05, 0.05};

TEST(the_llr_matches_the_expected_table) {
    char *text = data_text("sprt.csv"), *cursor = text;
    int rows = 0;
    for (file_next_line(&cursor); *cursor; rows++) {
        char *line = file_next_line(&cursor);
        double cells[6];
        FOR_ROWS (cell, cells)
            *cell = next_number(&line);
        Sprt sprt = {.elo0 = cells[3], .elo1 = cells[4]};
        assert_near(sprt_llr(&sprt, (PairCounts){(int)cells[0], (int)cells[1], (int)cells[2]}),
                    cells[5], 0.0001);
    }
    assert_int_equal(rows, 36);
    free(text);
}

TEST(each_bound_follows_from_its_own_error_rate) {
    Sprt sprt = {.alpha = 0.01, .beta = 0.2};
    assert_near(sprt_lower_bound(&sprt), -1.599388, 1e-6);
    assert_near(sprt_upper_bound(&sprt), 4.382027, 1e-6);
}

static bool is_open(const Sprt *sprt, double llr) {
    return llr > sprt_lower_bound(sprt) && llr < sprt_upper_bound(sprt);
}

/* The share of tests that a version `elo` stronger passes, if `split` of its pairs are split. */
static double pass_rate(const Sprt *sprt, double elo, double split, int tests, Rng *rng) {
    double won = elo_expected_score(elo) - split / 2;
    int passes = 0;
    for (int test = 0; test < tests; test++) {
        PairCounts counts = {0};
        double llr = 0;
        while (is_open(sprt, llr)) {
            double draw = rng_fraction(rng);
            ++*(draw < won ? &counts.won : draw < won + split ? &counts.split : &counts.lost);
            llr = sprt_llr(sprt, counts);
        }
        passes += llr > 0;
    }
    return (double)passes / tests;
}

TEST(both_error_rates_are_near_five_percent) {
    const Sprt sprt = {-60, 0, 0.05, 0.05};
    Rng rng = rng_seeded(1);
    /* The margin is three standard errors. */
    assert_near(pass_rate(&sprt, sprt.elo0, 0.5, 2000, &rng), 0.05, 0.015);
    assert_near(1 - pass_rate(&sprt, sprt.elo1, 0.5, 2000, &rng), 0.05, 0.015);
}

TEST(sweeps_and_all_split_matches_end) {
    static const struct {
        double elo0, elo1;
        PairCounts each;
        int pairs;
        bool passes;
    } MATCHES[] = {
        {-10, 0, {.won = 1}, 101, true},   {-10, 0, {.lost = 1}, 104, false},
        {-10, 0, {.split = 1}, 101, true}, {0, 10, {.won = 1}, 104, true},
        {0, 10, {.lost = 1}, 101, false},  {0, 10, {.split = 1}, 101, false},
    };
    FOR_ROWS (match, MATCHES) {
        Sprt sprt = {match->elo0, match->elo1, 0.05, 0.05};
        PairCounts each = match->each;
        double llr = 0;
        int n = 0;
        while (is_open(&sprt, llr) && ++n < 1000)
            llr = sprt_llr(&sprt, (PairCounts){n * each.lost, n * each.split, n * each.won});
        assert_int_equal(n, match->pairs);
        assert_int_equal(llr > 0, match->passes);
    }
}

static void check_finite(PairCounts counts) {
    static const double ELOS[] = {-1000, -999.999, -10, -1e-9, 0, 1e-9, 10, 999.999, 1000};
    Rating estimate = sprt_estimate(counts);
    assert_that(isfinite(estimate.elo) && isfinite(estimate.error) && estimate.error > 0,
                "%d-%d-%d gives %g ± %g", counts.lost, counts.split, counts.won, estimate.elo,
                estimate.error);
    FOR_ROWS (low, ELOS)
        for (const double *high = low + 1; high < ELOS + COUNT_OF(ELOS); high++)
            assert_that(isfinite(sprt_llr(&(Sprt){.elo0 = *low, .elo1 = *high}, counts)),
                        "%d-%d-%d has no LLR for %g and %g", counts.lost, counts.split, counts.won,
                        *low, *high);
}

TEST(every_number_is_finite_for_any_counts_and_bounds) {
    static const int COUNTS[] = {0, 1, 2, 100, 20000, 10000000};
    FOR_ROWS (lost, COUNTS)
        FOR_ROWS (split, COUNTS)
            FOR_ROWS (won, COUNTS)
                check_finite((PairCounts){*lost, *split, *won});
}

TEST(a_better_result_never_lowers_the_llr) {
    for (int lost = 0; lost < 12; lost++) {
        for (int split = 0; split < 12; split++) {
            double worst = sprt_llr(&NO_REGRESSION, (PairCounts){lost + 1, split, 3}),
                   middle = sprt_llr(&NO_REGRESSION, (PairCounts){lost, split + 1, 3}),
                   best = sprt_llr(&NO_REGRESSION, (PairCounts){lost, split, 4});
            assert_true(worst <= middle + 1e-9 && middle <= best + 1e-9);
        }
    }
}

TEST(the_estimate_is_the_score_in_elo) {
    Rating ahead = sprt_estimate((PairCounts){1000, 3000, 6000}),
           behind = sprt_estimate((PairCounts){6000, 3000, 1000});
    assert_near(ahead.elo, 400 * log10(3), 0.1);
    assert_near(ahead.error, 6.09, 0.01);
    assert_near(behind.elo, -ahead.elo, 1e-6);
    assert_near(behind.error, ahead.error, 1e-6);
}

TEST_GROUP(sprt, CASE(the_llr_matches_the_expected_table),
           CASE(each_bound_follows_from_its_own_error_rate),
           CASE(both_error_rates_are_near_five_percent), CASE(sweeps_and_all_split_matches_end),
           CASE(every_number_is_finite_for_any_counts_and_bounds),
           CASE(a_better_result_never_lowers_the_llr), CASE(the_estimate_is_the_score_in_elo))
