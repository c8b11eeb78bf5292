#include "base/moment.h"

#include "tests/unit/support.h"

#include <time.h>

/* Saturday 27 March 2027, 22:00 in Berlin. The clocks there go forward that night. */
#define START SECONDS(1806181200)

TEST(moments_are_read_as_people_write_them) {
    static const struct {
        const char *text, *expected;
    } ROWS[] = {{"90s", "2027-03-27T21:01:30.000Z"},
                {"1h30m", "2027-03-27T22:30:00.000Z"},
                {"0.5H", "2027-03-27T21:30:00.000Z"},
                {"7d", "2027-04-03T21:00:00.000Z"},
                {"23:15", "2027-03-27T22:15:00.000Z"},
                {"6:00", "2027-03-28T04:00:00.000Z"},
                {"22:00:00", "2027-03-28T20:00:00.000Z"},
                {"2027-07-01 18:00", "2027-07-01T16:00:00.000Z"},
                {"2027-12-01T18:00:30", "2027-12-01T17:00:30.000Z"},
                {"2027-07-01T18:00Z", "2027-07-01T18:00:00.000Z"}};
    setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", true);
    tzset();
    FOR_ROWS (row, ROWS) {
        Moment moment;
        assert_that(moment_parse(row->text, &moment), "%s", row->text);
        assert_string_equal(clock_iso(moment_after(moment, START)).text, row->expected);
    }
    unsetenv("TZ");
    tzset();
    assert_int_equal(moment_after((Moment){0}, START), 0);
}

TEST(anything_else_is_refused) {
    static const char *const ROWS[] = {"",
                                       "10",
                                       "0s",
                                       "-1h",
                                       "1h30",
                                       "1e3s",
                                       "1.2.3h",
                                       "h",
                                       "4000d",
                                       "25:00",
                                       "18:60",
                                       "18:00pm",
                                       "2027-07-01",
                                       "2027-02-30 12:00",
                                       "2027-07-01 18:00+02",
                                       "1900-01-01 00:00"};
    FOR_ROWS (row, ROWS)
        assert_that(!moment_parse(*row, &(Moment){0}), "%s", *row);
}

TEST_GROUP(moment, CASE(moments_are_read_as_people_write_them), CASE(anything_else_is_refused))
