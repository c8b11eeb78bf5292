#include "tests/unit/support.h"

#include "referee/stats/results.h"

#define HEADER "first,second,winner\n"

TEST(winners_are_read_by_name_or_by_seat) {
    static const struct {
        const char *text;
        int wins[2];
    } FILES[] = {
        {HEADER "a,b,a\nb,a,a\na,b,b\n", {2, 1}},
        {HEADER "a,b,First\nb,a,second\n", {2, 0}},
        {HEADER "Zoë,b,ZOË\nB,zoe\u0308,b\n", {1, 1}},
        {HEADER "second,first,first\n", {0, 1}},
        {HEADER "a,b,1-0\nb,a,0-1\nb,a,1 – 0\na,b,1:0\n", {3, 1}},
        {"winner,loser\nO'Neil,b\nb,O’Neil\n", {1, 1}},
        {HEADER "1-0,0-1,0-1\n", {0, 1}},
        {"White;Black;Result\na;b;0-1\nb;a;white\n", {0, 2}},
        {"Loser,Winner\nb,a\nA,b\nb,a\n", {2, 1}},
        {"first,second,winner,loser\na,b,b,\n", {0, 1}},
        {HEADER "a,b,a\n" HEADER "a,b,a\n", {2, 0}},
    };
    FOR_ROWS (row, FILES) {
        Standings standings = {0};
        Error error = {0};
        assert_that(results_parse(row->text, NULL, &standings, NULL, &error), "%s", error.message);
        assert_int_equal(standings.rows.count, 2);
        assert_that(standings_wins(&standings, 0, 1) == row->wins[0] &&
                        standings_wins(&standings, 1, 0) == row->wins[1],
                    "%s", row->text);
        standings_free(&standings);
    }
}

/* The same games, played once from each seat, show no first-move advantage. */
TEST(winners_and_losers_rate_as_if_seats_played_no_part) {
    static const char *const SHEETS[] = {
        "winner,loser\na,b\na,b\na,b\na,b\nb,a\nb,a\nb,c\nb,c\nc,a\nc,a\n",
        HEADER "a,b,a\nb,a,a\na,b,a\nb,a,a\na,b,b\nb,a,b\nb,c,b\nc,b,b\nc,a,c\na,c,c\n"};
    Standings seatless = {0}, seated = {0};
    Error error = {0};
    assert_true(results_parse(SHEETS[0], NULL, &seatless, NULL, &error));
    assert_true(results_parse(SHEETS[1], NULL, &seated, NULL, &error));
    standings_finish(&seatless, RANK_BY_ELO);
    standings_finish(&seated, RANK_BY_ELO);
    assert_false(seatless.first_move.rated || seatless.seat_decides);
    for (int i = 0; i < 3; i++) {
        assert_string_equal(seatless.rows.items[i].name, seated.rows.items[i].name);
        assert_near(seatless.rows.items[i].rating.elo, seated.rows.items[i].rating.elo, 1e-3);
        assert_near(seatless.rows.items[i].rating.error, seated.rows.items[i].rating.error, 1e-3);
    }
    standings_free(&seatless);
    standings_free(&seated);
}

TEST(a_bad_row_is_refused_by_line) {
    static const char *const FILES[][2] = {
        {HEADER, "there are no games"},
        {HEADER "a,b,a\n\na,b,draw\n", "line 4: the winner \"draw\" is neither a nor b"},
        {HEADER "a,b,1/2-1/2\n", "line 2: \"1/2-1/2\" is a draw"},
        {HEADER "a,b,1.0\n", "line 2: the winner \"1.0\""},
        {"winner,loser\na,\n", "line 2: the cell \"loser\" is empty"},
        {"winner,other\na,b\n", "it needs the columns first,second,winner or winner,loser"},
        {HEADER "a,c,c\na,b,c\n", "line 3: the winner \"c\""},
        {HEADER "a,b\n", "line 2: the cell \"winner\" is empty"},
        {HEADER "a,A,a\n", "line 2: a plays itself"},
        {HEADER "\"a\nb\",c,c\n", "line 2: the name"},
    };
    FOR_ROWS (row, FILES) {
        Standings standings = {0};
        Error error = {0};
        assert_false(results_parse((*row)[0], NULL, &standings, NULL, &error));
        assert_refused(&error, (*row)[1]);
        standings_free(&standings);
    }
}

TEST(no_row_is_read_after_a_refused_one_on_the_same_line) {
    Standings standings = {0};
    Error error = {0};
    assert_false(results_parse(HEADER "\x01,b,b\rc,d,c\n", NULL, &standings, NULL, &error));
    assert_refused(&error, "line 2: the name");
    assert_int_equal(standings.games, 0);
    standings_free(&standings);
}

TEST(one_player_too_many_is_refused) {
    Text text = {0};
    text_add(&text, HEADER);
    for (int i = 0; i < MAX_RATED_PLAYERS; i++)
        text_format(&text, "a,%d,a\n", i);
    Standings standings = {0};
    Error error = {0};
    assert_false(results_parse(text.bytes, NULL, &standings, NULL, &error));
    assert_refused(&error, "line 4001: more than the limit of 4000 players");
    standings_free(&standings);
    text_free(&text);
}

TEST_GROUP(results, CASE(winners_are_read_by_name_or_by_seat), CASE(a_bad_row_is_refused_by_line),
           CASE(winners_and_losers_rate_as_if_seats_played_no_part),
           CASE(no_row_is_read_after_a_refused_one_on_the_same_line),
           CASE(one_player_too_many_is_refused))
