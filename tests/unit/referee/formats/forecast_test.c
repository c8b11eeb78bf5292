#include "tests/unit/support.h"

#include "referee/formats/forecast.h"
#include "tests/unit/referee/formats/events.h"

/* The requests in a pair of games: a move to each other square, and two pings and two starts. */
#define FULL_8X8 (2 * (63 + 4))
#define FULL_15X15 (2 * (224 + 4))
#define USUAL_8X8 (2 * (0.33 * 63 + 4))

/* One pair on 8 x 8, two seconds a reply, and three rounds if it is a Swiss. */
static Tournament small_event(const Format *format, int entrants, int concurrency) {
    Tournament tournament = event_of(format, entrants, 1);
    tournament.timeout_ms = 2000;
    tournament.rounds = 3;
    tournament.concurrency = concurrency;
    return tournament;
}

TEST(the_worst_case_is_the_longest_chain_of_full_boards) {
    static const struct {
        const Format *format;
        int entrants, concurrency, requests;
    } EVENTS[] = {
        {&FORMAT_ROUND_ROBIN, 6, 0, 5 * FULL_8X8},
        {&FORMAT_ROUND_ROBIN, 49, 0, 49 * FULL_8X8},
        {&FORMAT_ROUND_ROBIN, 6, 1, 15 * FULL_8X8},
        {&FORMAT_ROUND_ROBIN, 6, 2, 8 * FULL_8X8},
        {&FORMAT_ROUND_ROBIN, 6, 100, 5 * FULL_8X8},
        {&FORMAT_GAUNTLET, 6, 0, 5 * FULL_8X8},
        {&FORMAT_GAUNTLET, 6, 3, 5 * FULL_8X8},
        {&FORMAT_SWISS, 7, 0, 3 * FULL_8X8},
        {&FORMAT_SWISS, 7, 2, 3 * 2 * FULL_8X8},
        {&FORMAT_KNOCKOUT, 5, 0, 3 * (FULL_8X8 + 4 * FULL_15X15)},
        {&FORMAT_KNOCKOUT, 5, 1, 4 * (FULL_8X8 + 4 * FULL_15X15)},
        {&FORMAT_KNOCKOUT, 8, 3, (2 + 1 + 1) * (FULL_8X8 + 4 * FULL_15X15)},
    };
    FOR_ROWS (row, EVENTS) {
        Tournament tournament = small_event(row->format, row->entrants, row->concurrency);
        assert_near(forecast_worst_case(&tournament), 2.0 * row->requests, 1e-6);
        tournament_free(&tournament);
    }
}

TEST(each_pair_counts_by_the_size_of_its_board) {
    Tournament tournament = small_event(&FORMAT_ROUND_ROBIN, 2, 0);
    tournament.openings.items[1] = opening_from_corners(15);
    tournament.pairs = 3;
    assert_near(forecast_worst_case(&tournament), 2.0 * (2 * FULL_8X8 + FULL_15X15), 1e-6);
    tournament_free(&tournament);
}

TEST(the_likely_time_follows_the_busiest_bot_or_the_concurrency) {
    static const struct {
        const Format *format;
        int concurrency;
        double reply_ms[5];
        int chain_ms, hurried_ms; /* matches in a row, times their mean reply */
        const char *named;
    } EVENTS[] = {
        {&FORMAT_ROUND_ROBIN, 0, {10, 10, 10, 10, 10}, 5 * 10, 5 * 10, ""},
        {&FORMAT_ROUND_ROBIN, 0, {10, 10, 990, 10, 10}, 4 * 500, 5 * 10, "2"},
        {&FORMAT_ROUND_ROBIN, 1, {10, 10, 990, 10, 10}, 10 * 206, 10 * 10, "2"},
        {&FORMAT_ROUND_ROBIN, 0, {410, 10, 990, 10, 10}, 4 * 550, 5 * 10, "20"},
        {&FORMAT_ROUND_ROBIN, 0, {50, 10, 990, 10, 10}, 4 * 505, 4 * 30, "2"},
        {&FORMAT_ROUND_ROBIN, 0, {0, 0, 0, 0, 0}, 0, 0, ""},
        {&FORMAT_SWISS, 0, {10, 10, 990, 10, 10}, 3 * 500, 3 * 10, "2"},
        {&FORMAT_GAUNTLET, 0, {990, 10, 10, 10, 10}, 4 * 500, 4 * 10, "0"},
        {&FORMAT_GAUNTLET, 0, {10, 10, 990, 10, 10}, 3 * 10 + 500, 4 * 10, "2"},
        {&FORMAT_GAUNTLET, 2, {10, 90, 90, 90, 90}, 4 * 50, 4 * 50, ""},
    };
    FOR_ROWS (row, EVENTS) {
        Tournament tournament = small_event(row->format, 5, row->concurrency);
        Forecast forecast = forecast_from_latencies(&tournament, row->reply_ms);
        assert_near(forecast.seconds, row->chain_ms * USUAL_8X8 / 1000, 1e-6);
        assert_near(forecast.seconds_without_them, row->hurried_ms * USUAL_8X8 / 1000, 1e-6);
        Text named = {0};
        FOR_EACH (const int, number, &forecast.slowest)
            text_format(&named, "%d", *number);
        assert_owned_string(text_take(&named), row->named);
        free(forecast.slowest.items);
        tournament_free(&tournament);
    }
}

TEST(a_bot_needs_its_own_pace_for_the_games_it_has_left) {
    assert_near(forecast_seconds_left(&(Workload){4, 6, 20}, 1, (Workload){100, 6, 30}), 30, 1e-9);
    /* Two replicas played those 20 seconds in 10. */
    assert_near(forecast_seconds_left(&(Workload){4, 6, 20}, 1, (Workload){100, 6, 10}), 15, 1e-9);
    /* A bot that has not played has no pace, so the field's counts. */
    assert_near(forecast_seconds_left(&(Workload){0, 6, 0}, 1, (Workload){100, 6, 10}), 0.6, 1e-9);
    assert_true(forecast_seconds_left(NULL, 0, (Workload){0, 6, 10}) < 0);
}

TEST_GROUP(forecast, CASE(a_bot_needs_its_own_pace_for_the_games_it_has_left),
           CASE(the_worst_case_is_the_longest_chain_of_full_boards),
           CASE(each_pair_counts_by_the_size_of_its_board),
           CASE(the_likely_time_follows_the_busiest_bot_or_the_concurrency))
