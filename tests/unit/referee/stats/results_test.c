#include "tests/unit/support.h"

#include "referee/stats/results.h"

#define HEADER "first,second,winner\n"

TEST(winners_are_read_by_name_or_by_seat) {
    static const struct {
        const char *text;
        int wins[2];
    } FILES[] = {
        {HEADER "a,b,a\nb,a,a\na,b,b\n", {2, 1}},      {HEADER "a,b,First\nb,a,second\n", {2, 0}},
        {HEADER "Zoë,b,ZOË\nB,zoe\u0308,b\n", {1, 1}}, {HEADER "second,first,first\n", {0, 1}},
        {HEADER "a,b,a\n" HEADER "a,b,a\n", {2, 0}},
    };
    FOR_ROWS (row, FILES) {
        Standings standings = {0};
        Error error = {0};
        assert_that(results_parse(row->text, &standings, &error), "%s", error.message);
        assert_int_equal(standings.rows.count, 2);
        assert_that(standings_wins(&standings, 0, 1) == row->wins[0] &&
                        standings_wins(&standings, 1, 0) == row->wins[1],
                    "%s", row->text);
        standings_free(&standings);
    }
}

TEST(a_bad_row_is_refused_by_line) {
    static const char *const FILES[][2] = {
        {HEADER, "there are no games"},
        {HEADER "a,b,a\n\na,b,draw\n", "line 4: the winner \"draw\" is neither a nor b"},
        {HEADER "a,c,c\na,b,c\n", "line 3: the winner \"c\""},
        {HEADER "a,b\n", "line 2: the cell \"winner\" is empty"},
        {HEADER "a,A,a\n", "line 2: a plays itself"},
        {HEADER "\"a\nb\",c,c\n", "line 2: the name"},
    };
    FOR_ROWS (row, FILES) {
        Standings standings = {0};
        Error error = {0};
        assert_false(results_parse((*row)[0], &standings, &error));
        assert_refused(&error, (*row)[1]);
        standings_free(&standings);
    }
}

TEST(no_row_is_read_after_a_refused_one_on_the_same_line) {
    Standings standings = {0};
    Error error = {0};
    assert_false(results_parse(HEADER "\x01,b,b\rc,d,c\n", &standings, &error));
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
    assert_false(results_parse(text.bytes, &standings, &error));
    assert_refused(&error, "line 4001: more than the limit of 4000 players");
    standings_free(&standings);
    text_free(&text);
}

TEST_GROUP(results, CASE(winners_are_read_by_name_or_by_seat), CASE(a_bad_row_is_refused_by_line),
           CASE(no_row_is_read_after_a_refused_one_on_the_same_line),
           CASE(one_player_too_many_is_refused))
