#include "tests/unit/support.h"

#include "bots/engine/path.h"
#include "tests/unit/bots/boards.h"

static Path route_of(const Position *position, int64_t allowance) {
    return path_longest(&position->open, position_mover(position), allowance, &(Budget){UNLIMITED});
}

TEST(the_route_is_the_longest_or_brackets_it) {
    int unfinished = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        Rng rng = rng_seeded(seed);
        Position position = boards_patch(&rng, 5, 13);
        int longest = boards_longest_walk(position.open, position_mover(&position));
        Path exact = route_of(&position, UNLIMITED), hasty = route_of(&position, 20);
        assert_int_equal(exact.length, longest);
        assert_int_equal(exact.at_most, longest);
        assert_in_range(longest, hasty.length, hasty.at_most);
        unfinished += hasty.length < hasty.at_most;
        if (longest > 0)
            assert_int_equal(boards_longest_walk(position.open, exact.first_step), longest - 1);
    }
    assert_true(unfinished > 100);
}

TEST(an_empty_board_is_filled_to_the_last_square) {
    Position position = position_start(opening_of("15 8|8 1|1"));
    assert_int_equal(route_of(&position, 20000).length, 15 * 15 - 2);
}

TEST(there_is_a_step_even_with_nothing_to_spend) {
    Position position = position_start(opening_of("8 4|4 8|8"));
    Path route = route_of(&position, 0);
    assert_int_equal(route.length, 1);
    assert_int_equal(square_distance(route.first_step, square_of("4|4")), 1);
}

TEST(a_race_is_judged_as_it_would_be_played) {
    int won = 0, lost = 0, undecided = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        Rng rng = rng_seeded(seed);
        Position position = boards_patch(&rng, 7, 17);
        if (!kit_is_sealed(kit_best(), &position))
            continue;
        Budget budget = {UNLIMITED};
        RaceResult truth = boards_is_won(position) ? RACE_WON : RACE_LOST;
        assert_int_equal(race_judge(&position, UNLIMITED, &budget), truth);
        RaceResult hasty = race_judge(&position, 4, &budget);
        assert_true(hasty == truth || hasty == RACE_UNDECIDED);
        won += truth == RACE_WON;
        lost += truth == RACE_LOST;
        undecided += hasty == RACE_UNDECIDED;
    }
    assert_true(won > 100 && lost > 100 && undecided > 100);
}

TEST_GROUP(path, CASE(the_route_is_the_longest_or_brackets_it),
           CASE(an_empty_board_is_filled_to_the_last_square),
           CASE(there_is_a_step_even_with_nothing_to_spend),
           CASE(a_race_is_judged_as_it_would_be_played))
