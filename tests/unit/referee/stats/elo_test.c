#include "tests/unit/support.h"

#include "base/file.h"
#include "referee/stats/results.h"

#include <math.h>

/* Frees the text. */
static Standings rate(char *text) {
    Standings standings = {0};
    Error error = {0};
    assert_that(results_parse(text, NULL, &standings, NULL, &error), "%s", error.message);
    standings_finish(&standings, RANK_BY_ELO);
    free(text);
    return standings;
}

static Rating rating_of(const Standings *standings, const char *name) {
    FOR_EACH (const Standing, row, &standings->rows)
        if (string_equals(row->name, name))
            return row->rating;
    fail_at(HERE, "%s is not listed", name);
}

TEST(ratings_match_the_expected_tables) {
    static const struct {
        const char *games, *expected;
        double first_move;
    } TABLES[] = {{"ratings/six.csv", "ratings/six.expected.csv", 47.267},
                  {"ratings/forty-nine.csv", "ratings/forty-nine.expected.csv", 36.752}};
    FOR_ROWS (table, TABLES) {
        Standings standings = rate(data_text(table->games));
        char *expected = data_text(table->expected), *cursor = expected;
        int players = 0;
        for (file_next_line(&cursor); *cursor; players++) {
            char *line = file_next_line(&cursor);
            Rating rating = rating_of(&standings, strsep(&line, ","));
            assert_near(rating.elo, next_number(&line), 0.01);
            assert_near(rating.error, next_number(&line), 0.01);
        }
        assert_int_equal(players, standings.rows.count);
        assert_near(standings.first_move.elo, table->first_move, 0.001);
        assert_false(standings.disconnected || standings.seat_decides);
        free(expected);
        standings_free(&standings);
    }
}

TEST(degenerate_tables_stay_finite_and_are_flagged) {
    static const struct {
        const char *games;
        bool disconnected, seat_decides;
    } TABLES[] = {{"ratings/all-wins.csv", true, false},
                  {"ratings/disconnected.csv", true, false},
                  {"ratings/strict-order.csv", true, false},
                  {"ratings/first-mover-always-wins.csv", false, true}};
    FOR_ROWS (table, TABLES) {
        Standings standings = rate(data_text(table->games));
        double sum = 0;
        FOR_EACH (const Standing, row, &standings.rows) {
            assert_near(row->rating.elo, 0, 2000);
            assert_near(row->rating.error, 1000, 999);
            sum += row->rating.elo;
        }
        assert_near(sum, 0, 1e-3);
        assert_near(standings.first_move.elo, 0, 2000);
        assert_int_equal(standings.disconnected, table->disconnected);
        assert_int_equal(standings.seat_decides, table->seat_decides);
        standings_free(&standings);
    }
}

TEST(the_prior_sets_the_gaps_of_a_strict_order) {
    Standings standings = rate(data_text("ratings/strict-order.csv"));
    assert_near(rating_of(&standings, "A").elo, 852, 0.5);
    assert_near(rating_of(&standings, "B").elo, 0, 0.5);
    assert_near(rating_of(&standings, "C").elo, -852, 0.5);
    standings_free(&standings);
}

static char *shuffled_rows(char *text, Rng *rng) {
    LIST(char *) lines = {0};
    Text shuffled = {0};
    for (char *cursor = text; *cursor;)
        LIST_PUSH(&lines, file_next_line(&cursor));
    for (int place = 0; lines.count > 0; place = rng_below(rng, lines.count)) {
        text_format(&shuffled, "%s\n", lines.items[place]);
        lines.items[place] = lines.items[--lines.count];
    }
    free(lines.items);
    free(text);
    return text_take(&shuffled);
}

TEST(the_order_of_games_does_not_matter) {
    Standings usual = rate(data_text("ratings/six.csv"));
    Rng rng = rng_seeded(1);
    for (int turn = 0; turn < 3; turn++) {
        Standings other = rate(shuffled_rows(data_text("ratings/six.csv"), &rng));
        FOR_EACH (const Standing, row, &usual.rows) {
            assert_near(rating_of(&other, row->name).elo, row->rating.elo, 1e-6);
            assert_near(rating_of(&other, row->name).error, row->rating.error, 1e-6);
        }
        standings_free(&other);
    }
    standings_free(&usual);
}

TEST(a_million_straight_wins_still_converge) {
    Meeting games[] = {{0, 1, .weight = 1e6, .first_weight = 1e6}, {1, 0, .weight = 1e6}};
    Ratings ratings = elo_fit(&(Meetings){games, 2}, 2, NULL);
    /* At the top, the pull of the games equals the pull of the prior. */
    double elo = ratings.players[0].elo;
    assert_near(2e6 * elo_expected_score(-2 * elo) * M_LN10 / 400, elo / 1e6, 1e-8);
    free(ratings.players);
}

enum { PLAYERS = 6, GAMES_A_SEAT = 20, TRIALS = 400, FIRST_MOVE = 40 };

static Meetings simulate(const double truth[PLAYERS], Rng *rng) {
    Meetings meetings = {0};
    for (int i = 0; i < PLAYERS * PLAYERS; i++) {
        Meeting meeting = {i / PLAYERS, i % PLAYERS, .weight = GAMES_A_SEAT};
        double lead = truth[meeting.first] - truth[meeting.second] + FIRST_MOVE;
        for (int game = 0; game < GAMES_A_SEAT; game++)
            meeting.first_weight += rng_fraction(rng) < 1 / (1 + pow(10, -lead / 400));
        if (meeting.first != meeting.second)
            LIST_PUSH(&meetings, meeting);
    }
    return meetings;
}

TEST(error_bars_cover_the_truth_95_times_in_100) {
    static const double TRUTH[PLAYERS] = {-250, -100, -20, 30, 120, 220};
    Rng rng = rng_seeded(1);
    double covered = 0, first_move_covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        Meetings meetings = simulate(TRUTH, &rng);
        Ratings ratings = elo_fit(&meetings, PLAYERS, NULL);
        for (int i = 0; i < PLAYERS; i++)
            covered += fabs(ratings.players[i].elo - TRUTH[i]) <= ratings.players[i].error;
        first_move_covered += fabs(ratings.first_move.elo - FIRST_MOVE) <= ratings.first_move.error;
        free(ratings.players);
        free(meetings.items);
    }
    assert_near(covered / TRIALS / PLAYERS, 0.95, 0.015);
    assert_near(first_move_covered / TRIALS, 0.95, 0.03);
}

TEST_GROUP(elo, CASE(ratings_match_the_expected_tables),
           CASE(degenerate_tables_stay_finite_and_are_flagged),
           CASE(the_prior_sets_the_gaps_of_a_strict_order),
           CASE(the_order_of_games_does_not_matter), CASE(a_million_straight_wins_still_converge),
           CASE(error_bars_cover_the_truth_95_times_in_100))
