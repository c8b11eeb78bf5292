#include "tests/unit/support.h"

#include "referee/rules/rng.h"
#include "referee/tuning/spsa.h"

#include <math.h>

enum { GAMES = 16, RUNS = 40, STEPS = 200 };

static void add(Parameters *parameters, const char *text) {
    Error error = {0};
    assert_that(parameters_add(parameters, text, &error), "%s: %s", text, error.message);
}

/* A bowl: a parameter costs `depth` Elo when it is a whole range from its best value. */
typedef struct {
    Vector best;
    double depth;
} Bowl;

static double strength(const Spsa *spsa, const Bowl *bowl, Vector point) {
    double elo = 0;
    for (int i = 0; i < spsa->parameters.count; i++) {
        const Parameter *parameter = &spsa->parameters.items[i];
        double miss = (point.values[i] - bowl->best.values[i]) / (parameter->high - parameter->low);
        elo -= bowl->depth * miss * miss;
    }
    return elo;
}

static void assert_playable(const Spsa *spsa, Vector version) {
    for (int i = 0; i < spsa->parameters.count; i++) {
        const Parameter *parameter = &spsa->parameters.items[i];
        double value = version.values[i];
        assert_that(value >= parameter->low && value <= parameter->high &&
                        (parameter->decimals > 0 || value == floor(value)),
                    "%s is %g", parameter->name, value);
    }
}

static void climb(Spsa *spsa, const Bowl *bowl, Rng *rng) {
    for (int step = 0; step < STEPS; step++) {
        Vector plus = spsa_version(spsa, step, SIDE_PLUS),
               minus = spsa_version(spsa, step, SIDE_MINUS);
        assert_playable(spsa, plus);
        assert_playable(spsa, minus);
        double lead = strength(spsa, bowl, plus) - strength(spsa, bowl, minus);
        StepResult result = {0};
        for (int game = 0; game < GAMES; game++)
            result.wins[rng_fraction(rng) < 1 / (1 + pow(10, -lead / 400)) ? SIDE_PLUS
                                                                           : SIDE_MINUS]++;
        spsa_record(spsa, result);
    }
}

TEST(spsa_finds_the_bottom_of_a_noisy_bowl_whether_shallow_or_steep) {
    static const struct {
        double depth, most_loss; /* the share of the start's handicap that may be left */
    } CASES[] = {{200, 0.15}, {1000, 0.02}, {10000, 0.02}};
    Parameters parameters = {0};
    add(&parameters, "whole=0:0:100");
    add(&parameters, "tiny=0.002:0.001:0.002");
    add(&parameters, "huge=-5e6:-5e6:5e6");
    for (size_t c = 0; c < COUNT_OF(CASES); c++) {
        double before = 0, after = 0;
        for (uint64_t seed = 0; seed < RUNS; seed++) {
            Rng rng = rng_seeded(seed);
            Bowl bowl = {.depth = CASES[c].depth};
            for (int i = 0; i < parameters.count; i++) {
                const Parameter *each = &parameters.items[i];
                bowl.best.values[i] =
                    each->low + (0.25 + rng_fraction(&rng) / 2) * (each->high - each->low);
            }
            Spsa spsa = spsa_begin(&parameters, seed);
            climb(&spsa, &bowl, &rng);
            double start = strength(&spsa, &bowl, parameters_start(&parameters)),
                   result = strength(&spsa, &bowl, spsa_estimate(&spsa));
            assert_that(result > start / 2, "seed %d: from %g to %g", (int)seed, start, result);
            before += start;
            after += result;
            spsa_free(&spsa);
        }
        assert_that(after / before < CASES[c].most_loss, "depth %g leaves %g", CASES[c].depth,
                    after / before);
    }
}

TEST(spsa_finds_a_whole_number_exactly_even_in_a_range_of_two_or_three) {
    Parameters parameters = {0};
    add(&parameters, "flag=0:0:1");
    add(&parameters, "depth=3:1:3");
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        Rng rng = rng_seeded(seed);
        Spsa spsa = spsa_begin(&parameters, seed);
        climb(&spsa, &(Bowl){{{1, 2}}, 400}, &rng);
        Vector result = spsa_estimate(&spsa);
        assert_true(round(result.values[0]) == 1 && round(result.values[1]) == 2);
        spsa_free(&spsa);
    }
}

TEST(an_spsa_step_is_the_same_however_many_of_its_neighbours_have_ended) {
    Parameters parameters = {0};
    add(&parameters, "x=0.5:0:1");
    Spsa spsa = spsa_begin(&parameters, 1);
    double early[STEPS + SPSA_LANES];
    for (int step = 0; step < STEPS; step++) {
        int furthest = step + SPSA_LANES - 1;
        early[furthest] = spsa_version(&spsa, furthest, SIDE_PLUS).values[0];
        if (step >= SPSA_LANES)
            assert_true(spsa_version(&spsa, step, SIDE_PLUS).values[0] == early[step]);
        spsa_record(&spsa, (StepResult){{step % GAMES, GAMES - step % GAMES}});
    }
    spsa_free(&spsa);
}

TEST(a_level_or_empty_spsa_step_moves_nothing) {
    Parameters parameters = {0};
    add(&parameters, "x=6:0:30");
    Spsa spsa = spsa_begin(&parameters, 1);
    spsa_record(&spsa, (StepResult){{8, 8}});
    spsa_record(&spsa, (StepResult){{0, 0}});
    assert_true(spsa_estimate(&spsa).values[0] == 6);
    spsa_free(&spsa);
}

TEST_GROUP(spsa, CASE(spsa_finds_the_bottom_of_a_noisy_bowl_whether_shallow_or_steep),
           CASE(spsa_finds_a_whole_number_exactly_even_in_a_range_of_two_or_three),
           CASE(an_spsa_step_is_the_same_however_many_of_its_neighbours_have_ended),
           CASE(a_level_or_empty_spsa_step_moves_nothing))
