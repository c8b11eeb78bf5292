/* Inputs on which `make fuzz` has found a bug, and close relatives of them. */
#include "tests/unit/support.h"

#include "referee/http/url.h"
#include "referee/stats/results.h"

TEST(a_host_that_would_not_be_read_back_is_refused) {
    static const char *const URLS[] = {"htl%c80", "http://a%c2%9bb", "a%2cb", "a%2541",
                                       "http://a%c2%a0"};
    FOR_ROWS (text, URLS) {
        Url url;
        Error error = {0};
        assert_that(!url_parse(*text, &url, &error), "%s was accepted", *text);
        assert_refused(&error, "host");
    }
}

TEST(a_url_that_outgrows_the_limit_when_completed_is_refused) {
    char *text = string_format("bot/%0*d", URL_LIMIT_BYTES - 4, 0);
    Url url;
    Error error = {0};
    assert_false(url_parse(text, &url, &error));
    assert_refused(&error, "too long");
    free(text);
}

TEST(no_row_is_read_after_a_refused_one_on_the_same_line) {
    Standings standings = {0};
    Error error = {0};
    assert_false(results_parse("first,second,winner\n\x01,b,b\rc,d,c\n", &standings, &error));
    assert_refused(&error, "line 2: the name");
    assert_int_equal(standings.games, 0);
    standings_free(&standings);
}

/* Once the slash was cut, the space was trimmed on reading the address back. */
TEST(a_no_break_space_in_a_url_is_a_space) {
    Url url;
    Error error = {0};
    assert_false(url_parse("bot/\xC2\xA0/", &url, &error));
    assert_refused(&error, "may not have a space");
}

TEST_GROUP(fuzz_findings, CASE(a_no_break_space_in_a_url_is_a_space),
           CASE(no_row_is_read_after_a_refused_one_on_the_same_line),
           CASE(a_host_that_would_not_be_read_back_is_refused),
           CASE(a_url_that_outgrows_the_limit_when_completed_is_refused))
