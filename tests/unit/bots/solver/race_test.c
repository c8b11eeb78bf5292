#include "bots/engine/solver/race.h"
#include "tests/unit/bots/boards.h"
#include "tests/unit/bots/drawing.h"

enum { MEBIBYTE = 1 << 20 };

TEST(paths_agree_with_exhaustive_search_in_any_order_of_asking) {
    Rng rng = rng_seeded(1);
    Solver solver = solver_open(MEBIBYTE);
    for (int i = 0; i < 1500; i++) {
        Position position = boards_cramped(&rng, 4 + i % 8);
        Square from = position_mover(&position);
        int longest = boards_longest_walk(position.open, from);
        for (int ask = 0; ask < 6; ask++) {
            int steps = longest - 2 + rng_below(&rng, 6);
            assert_that(race_can_walk(&solver, &position.open, from, steps) == (steps <= longest),
                        "position %d: %d steps, where the longest is %d", i, steps, longest);
        }
    }
    solver_close(&solver);
}

TEST(an_interrupted_walk_leaves_no_false_bound) {
    Rng rng = rng_seeded(2);
    Solver solver = solver_open(MEBIBYTE);
    for (int i = 0; i < 1000; i++) {
        Position position = boards_cramped(&rng, 10);
        Square from = position_mover(&position);
        int longest = boards_longest_walk(position.open, from);
        solver.budget.pause_at = solver.budget.nodes + 2;
        race_can_walk(&solver, &position.open, from, longest);
        solver.budget.pause_at = 0;
        assert_true(race_can_walk(&solver, &position.open, from, longest));
    }
    solver_close(&solver);
}

TEST(the_longer_path_wins_and_the_mover_loses_a_tie) {
    static const struct {
        const char *board;
        bool is_won;
    } RACES[] = {
        {"A...# ##### B..## ##### #####", true},
        {"A..## ##### B..## ##### #####", false},
        {"A#### ##### B#### ##### #####", false},
        {"A.### ##### B#### ##### #####", true},
        /* More squares, but only one arm can be walked. */
        {"..A.. ##### B..## ##### #####", false},
        {"A...# ##### ..B.. ##### #####", true},
    };
    Solver solver = solver_open(MEBIBYTE);
    FOR_ROWS (race, RACES) {
        Position position = position_drawn(race->board);
        assert_that(race_is_won(&solver, &position) == race->is_won, "%s", race->board);
    }
    solver_close(&solver);
}

TEST(the_halves_of_the_largest_board_are_decided_by_one_square) {
    Position position = position_start(opening_from_corners(MAX_SIZE));
    for (int y = 1; y <= MAX_SIZE; y++)
        bitboard_remove(&position.open, square_at(8, y));
    Solver solver = solver_open(MEBIBYTE);
    assert_false(race_is_won(&solver, &position));
    bitboard_remove(&position.open, square_of("12|7"));
    assert_true(race_is_won(&solver, &position));
    solver_close(&solver);
}

TEST_GROUP(solver_race, CASE(paths_agree_with_exhaustive_search_in_any_order_of_asking),
           CASE(an_interrupted_walk_leaves_no_false_bound),
           CASE(the_longer_path_wins_and_the_mover_loses_a_tie),
           CASE(the_halves_of_the_largest_board_are_decided_by_one_square))
