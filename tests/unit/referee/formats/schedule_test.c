#include "tests/unit/support.h"

#include "tests/unit/referee/formats/events.h"

enum { MOST_BOTS = 49, MOST_PAIRS = 3 };

typedef LIST(Fixture) Fixtures;

static Schedule *open_round_robin(int bots, int pairs) {
    Schedule *schedule = event_schedule(&FORMAT_ROUND_ROBIN, bots, pairs);
    schedule_open(schedule);
    return schedule;
}

static bool take_any(Schedule *schedule, Fixture *fixture) {
    bool ready[MOST_BOTS];
    memset(ready, true, sizeof ready);
    return schedule_take(schedule, ready, fixture);
}

/* Plays what is due, one game at a time, and frees the schedule. */
static Fixtures play_out(Schedule *schedule) {
    Fixtures played = {0};
    int due = schedule->due;
    for (Fixture fixture; take_any(schedule, &fixture);) {
        schedule_record(schedule, fixture, SEAT_FIRST);
        LIST_PUSH(&played, fixture);
    }
    assert_int_equal(played.count, due);
    assert_int_equal(schedule->due, 0);
    schedule_free(schedule);
    return played;
}

/* Frees the list. */
static void assert_every_game_once(Fixtures played, int bots, int pairs) {
    bool seen[MOST_BOTS][MOST_BOTS][MOST_PAIRS] = {0};
    FOR_EACH (const Fixture, fixture, &played) {
        int first = fixture->players[SEAT_FIRST], second = fixture->players[SEAT_SECOND];
        assert_in_range(first, 0, bots - 1);
        assert_in_range(second, 0, bots - 1);
        assert_in_range(fixture->pair, 0, pairs - 1);
        assert_false(first == second || seen[first][second][fixture->pair]);
        seen[first][second][fixture->pair] = true;
    }
    assert_int_equal(played.count, bots * (bots - 1) * pairs);
    free(played.items);
}

TEST(everyone_plays_everyone_from_both_seats_on_every_opening) {
    for (int bots = 2; bots <= MOST_BOTS; bots++) {
        int pairs = 1 + bots % MOST_PAIRS;
        Schedule *schedule = open_round_robin(bots, pairs);
        assert_int_equal(schedule->total, FORMAT_ROUND_ROBIN.count_games(&schedule->tournament));
        Fixtures played = play_out(schedule);
        for (int i = 1; i < played.count; i += 2) {
            const Fixture *out = &played.items[i - 1], *back = &played.items[i];
            assert_int_equal(back->players[SEAT_FIRST], out->players[SEAT_SECOND]);
            assert_int_equal(back->players[SEAT_SECOND], out->players[SEAT_FIRST]);
            assert_int_equal(back->pair, out->pair);
        }
        assert_every_game_once(played, bots, pairs);
    }
}

TEST(rounds_are_fewest_and_nobody_meets_two_in_one) {
    for (int bots = 2; bots <= MOST_BOTS; bots++) {
        Schedule *schedule = event_schedule(&FORMAT_ROUND_ROBIN, bots, 1);
        int last_round_of[MOST_BOTS] = {0};
        FOR_EACH (const Match, match, &schedule->matches) {
            assert_in_range(match->round, 1, bots % 2 ? bots : bots - 1);
            for (int side = 0; side < 2; side++) {
                assert_true(last_round_of[match->players[side]] < match->round);
                last_round_of[match->players[side]] = match->round;
            }
        }
        schedule_free(schedule);
    }
}

static void set_ready(bool *ready, Fixture fixture, bool value) {
    for (int seat = 0; seat < SEATS; seat++) {
        assert_int_not_equal(ready[fixture.players[seat]], value);
        ready[fixture.players[seat]] = value;
    }
}

TEST(forty_nine_bots_need_only_98_time_slots) {
    Schedule *schedule = open_round_robin(49, 1);
    assert_int_equal(schedule->due, 2352);
    for (int slot = 0; slot < 98; slot++) {
        bool ready[MOST_BOTS];
        memset(ready, true, sizeof ready);
        for (Fixture fixture; schedule_take(schedule, ready, &fixture);) {
            set_ready(ready, fixture, false);
            schedule_record(schedule, fixture, SEAT_FIRST);
        }
    }
    assert_int_equal(schedule->due, 0);
    schedule_free(schedule);
}

TEST(games_may_end_or_be_put_back_in_any_order) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        Rng rng = rng_seeded(seed);
        int bots = 2 + rng_below(&rng, 10), pairs = 1 + rng_below(&rng, MOST_PAIRS), running = 0;
        Schedule *schedule = open_round_robin(bots, pairs);
        Fixtures played = {0};
        Fixture games[MOST_BOTS];
        bool ready[MOST_BOTS];
        memset(ready, true, sizeof ready);
        while (schedule->due > 0) {
            while (schedule_take(schedule, ready, &games[running]))
                set_ready(ready, games[running++], false);
            assert_that(running > 0, "seed %d: games are due, but none is offered", (int)seed);
            Fixture *ended = &games[rng_below(&rng, running)];
            set_ready(ready, *ended, true);
            if (rng_below(&rng, 4) == 0) {
                schedule_put_back(schedule, *ended);
            } else {
                schedule_record(schedule, *ended, SEAT_SECOND);
                LIST_PUSH(&played, *ended);
            }
            *ended = games[--running];
        }
        assert_every_game_once(played, bots, pairs);
        schedule_free(schedule);
    }
}

TEST(any_stored_results_leave_exactly_the_rest_due) {
    for (uint64_t seed = 0; seed <= 50; seed++) {
        Rng rng = rng_seeded(seed);
        int bots = 2 + rng_below(&rng, 10), pairs = 1 + rng_below(&rng, MOST_PAIRS);
        Fixtures all = play_out(open_round_robin(bots, pairs)), played = {0};
        Schedule *schedule = event_schedule(&FORMAT_ROUND_ROBIN, bots, pairs);
        int done_by_zero = 0;
        for (int i = all.count - 1; i >= 0; i--) {
            if (rng_below(&rng, 50) < (int)seed) {
                schedule_record(schedule, all.items[i], SEAT_FIRST);
                LIST_PUSH(&played, all.items[i]);
                done_by_zero += !all.items[i].players[0] || !all.items[i].players[1];
            }
        }
        schedule_open(schedule);
        assert_int_equal(schedule->total, all.count);
        assert_int_equal(schedule->due_of[0], 2 * pairs * (bots - 1) - done_by_zero);
        Fixtures rest = play_out(schedule);
        FOR_EACH (const Fixture, fixture, &rest)
            LIST_PUSH(&played, *fixture);
        assert_every_game_once(played, bots, pairs);
        free(rest.items);
        free(all.items);
    }
}

TEST(a_game_is_claimed_once_until_it_is_put_back) {
    static const Fixture FOREIGN[] = {
        {{0, 1}, 1, 2}, {{1, 0}, 1, -1}, {{0, 0}, 1, 0}, {{0, 3}, 1, 0}};
    Schedule *schedule = open_round_robin(3, 2);
    FOR_ROWS (fixture, FOREIGN)
        assert_false(schedule_claim(schedule, *fixture));
    Fixture fixture = {{2, 0}, 2, 1};
    assert_true(schedule_claim(schedule, fixture));
    assert_false(schedule_claim(schedule, fixture));
    schedule_put_back(schedule, fixture);
    assert_true(schedule_claim(schedule, fixture));
    schedule_record(schedule, fixture, SEAT_FIRST);
    assert_false(schedule_claim(schedule, fixture));
    Fixtures played = play_out(schedule);
    LIST_PUSH(&played, fixture);
    assert_every_game_once(played, 3, 2);
}

TEST(a_match_counts_wins_by_player_and_says_when_it_is_over) {
    Schedule *schedule = open_round_robin(2, 1);
    assert_false(schedule_record(schedule, (Fixture){{0, 1}, 1, 0}, SEAT_SECOND));
    assert_true(schedule_record(schedule, (Fixture){{1, 0}, 1, 0}, SEAT_FIRST));
    const Match *match = schedule->matches.items;
    assert_int_equal(match->wins[match->players[1] == 1], 2);
    schedule_free(schedule);
}

TEST(one_players_games_can_be_taken_while_it_is_not_ready) {
    Schedule *schedule = open_round_robin(4, 1);
    const bool ready[] = {false, true, false, false};
    Fixture fixture;
    assert_false(schedule_take(schedule, ready, &fixture));
    for (int game = 0; game < 2; game++) {
        assert_true(schedule_take_of(schedule, 3, ready, &fixture));
        assert_int_equal(fixture.players[0] * fixture.players[1], 3);
    }
    assert_false(schedule_take_of(schedule, 3, ready, &fixture));
    schedule_free(schedule);
}

TEST(two_who_have_withdrawn_do_not_meet) {
    Schedule *schedule = event_schedule(&FORMAT_ROUND_ROBIN, 3, 1);
    Entrant *entrants = schedule->tournament.entrants.items;
    entrants[0].withdrawn = entrants[1].withdrawn = true;
    schedule_open(schedule);
    assert_false(schedule_claim(schedule, (Fixture){{0, 1}, 1, 0}));
    Fixtures played = play_out(schedule);
    assert_int_equal(played.count, 4);
    free(played.items);
}

TEST_GROUP(schedule, CASE(everyone_plays_everyone_from_both_seats_on_every_opening),
           CASE(rounds_are_fewest_and_nobody_meets_two_in_one),
           CASE(forty_nine_bots_need_only_98_time_slots),
           CASE(games_may_end_or_be_put_back_in_any_order),
           CASE(any_stored_results_leave_exactly_the_rest_due),
           CASE(a_game_is_claimed_once_until_it_is_put_back),
           CASE(a_match_counts_wins_by_player_and_says_when_it_is_over),
           CASE(one_players_games_can_be_taken_while_it_is_not_ready),
           CASE(two_who_have_withdrawn_do_not_meet))
