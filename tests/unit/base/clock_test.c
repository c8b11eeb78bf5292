#include "tests/unit/support.h"

TEST(a_clock_that_is_read_often_keeps_time) {
    StallClock clock = {0};
    for (Micros now = SECONDS(5); now < SECONDS(6); now += MILLISECONDS(SHORTEST_STALL_MS))
        assert_int_equal(stall_clock_read(&clock, now), now);
}

TEST(a_stall_of_any_length_counts_as_one_tick) {
    Rng rng = rng_seeded(1);
    StallClock clock = {0};
    Micros now = SECONDS(5), before = stall_clock_read(&clock, now);
    for (int i = 0; i < 1000; i++) {
        now += MILLISECONDS(SHORTEST_STALL_MS) + 1 + rng_below(&rng, 100000000);
        Micros after = stall_clock_read(&clock, now);
        assert_int_equal(after - before, MILLISECONDS(STALL_TICK_MS));
        assert_int_equal(after + clock.stalled, now);
        before = after;
    }
}

TEST_GROUP(clock, CASE(a_clock_that_is_read_often_keeps_time),
           CASE(a_stall_of_any_length_counts_as_one_tick))
