#include "tests/unit/support.h"

#include "bots/tune/genetics.h"

#include <math.h>

enum { SIZE = 50, DRAWS = 4000 };

/* A wide range, a narrow one that starts on its bound, and a weight that may not move. */
static const Weight TABLE[] = {
    {"wide", 0, -100, 100}, {"narrow", 0.001, 0.001, 0.002}, {"fixed", 3, 3, 3}, {NULL}};

static bool are_equal(const Weights *a, const Weights *b) {
    return a->values[0] == b->values[0] && a->values[1] == b->values[1];
}

static void assert_in_bounds(const Weights *weights) {
    for (int i = 0; TABLE[i].key; i++)
        assert_that(weights->values[i] >= TABLE[i].low && weights->values[i] <= TABLE[i].high,
                    "%s is %g", TABLE[i].key, weights->values[i]);
}

TEST(the_first_generation_is_scattered_round_the_working_values) {
    Weights working = {{40, 0.0015, 3}}, population[SIZE];
    Rng rng = rng_seeded(1);
    genetics_seed(TABLE, &working, population, SIZE, &rng);
    assert_true(are_equal(&population[0], &working));
    for (int i = 1; i < SIZE; i++) {
        assert_in_bounds(&population[i]);
        assert_false(are_equal(&population[i], &population[i - 1]));
    }
    assert_near(genetics_average(TABLE, population, SIZE).values[0], 40, 8);
}

TEST(ranking_puts_the_best_first_and_keeps_equals_in_order) {
    Weights population[] = {{{0}}, {{1}}, {{2}}, {{3}}};
    double fitness[] = {0.5, 0.7, 0.5, 0.9};
    genetics_rank(population, fitness, 4);
    static const double ORDER[] = {3, 1, 0, 2}, FITNESS[] = {0.9, 0.7, 0.5, 0.5};
    for (int i = 0; i < 4; i++)
        assert_true(population[i].values[0] == ORDER[i] && fitness[i] == FITNESS[i]);
}

TEST(selection_favours_the_better_half_seven_to_one) {
    Rng rng = rng_seeded(2);
    int better = 0;
    for (int i = 0; i < DRAWS; i++) {
        int place = genetics_select(SIZE, &rng);
        assert_in_range(place, 0, SIZE - 1);
        better += place < SIZE / 2;
    }
    assert_near((double)better / DRAWS, 0.875, 0.02);
}

TEST(a_child_takes_each_weight_from_between_its_parents) {
    Weights a = {{-10, 0.001, 3}}, b = {{30, 0.002, 3}};
    Rng rng = rng_seeded(3);
    int mixed = 0;
    for (int i = 0; i < DRAWS; i++) {
        Weights child = genetics_cross(TABLE, &a, &b, &rng);
        assert_in_bounds(&child);
        assert_near(child.values[0], 10, 20);
        mixed += child.values[0] < 10 && child.values[1] > 0.0015;
    }
    assert_near((double)mixed / DRAWS, 0.25, 0.03);
}

TEST(mutation_is_as_often_as_asked_and_scaled_to_the_range) {
    Rng rng = rng_seeded(4);
    int changed = 0;
    double sum = 0, squares = 0;
    for (int i = 0; i < DRAWS; i++) {
        Weights weights = weights_at_start(TABLE);
        genetics_mutate(TABLE, &weights, 0.5, &rng);
        assert_in_bounds(&weights);
        changed += weights.values[0] != 0;
        sum += weights.values[0];
        squares += weights.values[0] * weights.values[0];
    }
    assert_near((double)changed / DRAWS, 0.5, 0.03);
    assert_near(sum / changed, 0, 1.5);
    assert_near(sqrt(squares / changed), 20, 1);
}

TEST(the_best_tenth_live_on_unchanged) {
    Weights working = weights_at_start(TABLE), ranked[SIZE], children[SIZE];
    Rng rng = rng_seeded(5);
    genetics_seed(TABLE, &working, ranked, SIZE, &rng);
    genetics_breed(TABLE, ranked, children, SIZE, &rng);
    for (int i = 0; i < SIZE; i++)
        assert_int_equal(are_equal(&children[i], &ranked[i]), i < 5);
    assert_int_equal(genetics_elites(4), 1);
}

TEST(together_they_climb_to_a_peak_beyond_the_first_generation) {
    Weights working = {{-90, 0.001, 3}}, population[SIZE], children[SIZE];
    double fitness[SIZE];
    Rng rng = rng_seeded(6);
    genetics_seed(TABLE, &working, children, SIZE, &rng);
    for (int generation = 0; generation < 40; generation++) {
        for (int i = 0; i < SIZE; i++) {
            population[i] = children[i];
            assert_in_bounds(&population[i]);
            fitness[i] = -fabs(population[i].values[0] - 70);
        }
        genetics_rank(population, fitness, SIZE);
        genetics_breed(TABLE, population, children, SIZE, &rng);
    }
    assert_near(population[0].values[0], 70, 0.5);
}

TEST_GROUP(genetics, CASE(the_first_generation_is_scattered_round_the_working_values),
           CASE(ranking_puts_the_best_first_and_keeps_equals_in_order),
           CASE(selection_favours_the_better_half_seven_to_one),
           CASE(a_child_takes_each_weight_from_between_its_parents),
           CASE(mutation_is_as_often_as_asked_and_scaled_to_the_range),
           CASE(the_best_tenth_live_on_unchanged),
           CASE(together_they_climb_to_a_peak_beyond_the_first_generation))
