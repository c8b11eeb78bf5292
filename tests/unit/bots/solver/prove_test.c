#include "bots/engine/solver/prove.h"
#include "tests/unit/bots/boards.h"
#include "tests/unit/support.h"

enum { MEBIBYTE = 1 << 20 };

static Value naive_value(Position position) {
    return boards_is_won(position) ? VALUE_WIN : VALUE_LOSS;
}

static void check_against_naive(Solver solver, uint64_t seed) {
    Rng rng = rng_seeded(seed);
    for (int i = 0; i < 1500; i++) {
        Position position = boards_cramped(&rng, i % 19);
        assert_that(prove_value(&solver, &position) == naive_value(position), "position %d", i);
    }
    solver_close(&solver);
}

TEST(values_agree_with_exhaustive_search) {
    check_against_naive(solver_open(MEBIBYTE), 1);
}

TEST(values_agree_with_the_smallest_table_and_the_portable_kit) {
    Solver solver = solver_open(0);
    solver.kit = &KIT_PORTABLE;
    check_against_naive(solver, 2);
}

TEST(a_search_that_is_paused_again_and_again_ends_right) {
    Rng rng = rng_seeded(3);
    Solver solver = solver_open(MEBIBYTE);
    int pauses = 0;
    for (int i = 0; i < 500; i++) {
        Position position = boards_cramped(&rng, 16);
        Value value = VALUE_UNKNOWN;
        for (uint64_t nodes = 1; value == VALUE_UNKNOWN; nodes++) {
            solver.budget.pause_at = solver.budget.nodes + nodes;
            value = prove_value(&solver, &position);
            pauses += value == VALUE_UNKNOWN;
        }
        assert_that(value == naive_value(position), "position %d", i);
    }
    assert_true(pauses > 500);
    solver_close(&solver);
}

TEST(the_first_mover_wins_from_the_corners_of_6x6_and_of_nothing_smaller) {
    Solver solver = solver_open(8 * (size_t)MEBIBYTE);
    for (int size = SOLVER_MIN_SIZE; size <= 6; size++) {
        Position position = position_start(opening_from_corners(size));
        assert_int_equal(prove_value(&solver, &position), size == 6 ? VALUE_WIN : VALUE_LOSS);
    }
    solver_close(&solver);
}

TEST_GROUP(solver_prove, CASE(values_agree_with_exhaustive_search),
           CASE(values_agree_with_the_smallest_table_and_the_portable_kit),
           CASE(a_search_that_is_paused_again_and_again_ends_right),
           CASE(the_first_mover_wins_from_the_corners_of_6x6_and_of_nothing_smaller))
