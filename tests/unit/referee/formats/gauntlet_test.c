#include "tests/unit/support.h"

#include "tests/unit/referee/formats/events.h"

TEST(the_first_entrant_meets_each_of_the_others) {
    Schedule *schedule = event_schedule(&FORMAT_GAUNTLET, 4, 3);
    schedule_open(schedule);
    assert_owned_string(event_pairings(schedule, 0), "0-1 0-2 0-3 ");
    assert_int_equal(schedule->due, 18);
    assert_int_equal(FORMAT_GAUNTLET.count_games(&schedule->tournament), 18);
    assert_int_equal(FORMAT_GAUNTLET.count_rounds(&schedule->tournament), 3);
    schedule_free(schedule);
}

TEST(each_student_meets_each_benchmark_and_nobody_else) {
    Tournament tournament = event_of(&FORMAT_GAUNTLET, 5, 3);
    tournament.benchmarks = 2;
    Schedule *schedule = schedule_new(&tournament);
    schedule_open(schedule);
    assert_owned_string(event_pairings(schedule, 0), "0-2 1-2 0-3 1-3 0-4 1-4 ");
    assert_int_equal(schedule->due, 36);
    assert_int_equal(tournament_count_games(&schedule->tournament), 36);
    schedule_free(schedule);
}

TEST(results_stand_when_a_latecomer_joins) {
    Schedule *before = event_schedule(&FORMAT_GAUNTLET, 3, 1),
             *after = event_schedule(&FORMAT_GAUNTLET, 4, 1);
    FOR_EACH (const Match, match, &before->matches)
        event_score(after, match, 1);
    schedule_open(after);
    assert_int_equal(after->due, 2);
    assert_int_equal(after->due_of[3], 2);
    schedule_free(before);
    schedule_free(after);
}

/* A letter for each entrant. Caller frees. */
static char *order_by_lot(const char *listed) {
    Tournament tournament = {.seed = 1};
    for (; *listed; listed++)
        LIST_PUSH(&tournament.entrants, (Entrant){.name = string_slice(listed, listed + 1)});
    tournament_draw_lots(&tournament, FORMAT_GAUNTLET.fixed_entrants);
    Text order = {0};
    FOR_EACH (const Entrant, entrant, &tournament.entrants)
        text_add(&order, entrant->name);
    tournament_free(&tournament);
    return text_take(&order);
}

TEST(lots_keep_the_first_in_place_and_ignore_the_order_of_the_rest) {
    char listed[] = "abcdefghijkl", *expected = order_by_lot(listed);
    assert_int_equal(*expected, 'a');
    assert_string_not_equal(expected, listed);
    Rng rng = rng_seeded(1);
    for (int swap = 0; swap < 100; swap++) {
        char *other = &listed[2 + rng_below(&rng, 10)], held = *other;
        *other = listed[1];
        listed[1] = held;
        assert_owned_string(order_by_lot(listed), expected);
    }
    free(expected);
}

TEST_GROUP(gauntlet, CASE(the_first_entrant_meets_each_of_the_others),
           CASE(each_student_meets_each_benchmark_and_nobody_else),
           CASE(results_stand_when_a_latecomer_joins),
           CASE(lots_keep_the_first_in_place_and_ignore_the_order_of_the_rest))
