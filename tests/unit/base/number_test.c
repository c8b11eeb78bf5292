#include "tests/unit/support.h"

#include "base/text.h"

TEST(whole_numbers_keep_within_their_bounds) {
    static const char *const BAD[] = {
        "", "-", "-6", "11", "1x", "1.0", "0x1", "4294967297", "99999999999999999999"};
    int value = 0;
    assert_true(number_parse_int("-5", -5, 10, &value) && value == -5);
    assert_true(number_parse_int("010", -5, 10, &value) && value == 10);
    FOR_ROWS (text, BAD)
        assert_that(!number_parse_int(*text, -5, 10, &value) && value == 10, "read %s", *text);
}

TEST(seeds_keep_all_64_bits_and_never_wrap) {
    static const char *const BAD[] = {"", "-1", " -1", "1e3", "18446744073709551616"};
    uint64_t value = 0;
    assert_true(number_parse_u64("18446744073709551615", &value) && value == UINT64_MAX);
    FOR_ROWS (text, BAD)
        assert_that(!number_parse_u64(*text, &value), "read %s", *text);
}

TEST(reals_are_finite_and_within_their_bounds) {
    static const char *const BAD[] = {"", "nan", "inf", "1e999", "-0.1", "10.01", "1,5", "2s"};
    double value = 0;
    assert_true(number_parse_real("2.5e-1", 0, 10, &value));
    assert_near(value, 0.25, 0);
    FOR_ROWS (text, BAD)
        assert_that(!number_parse_real(*text, 0, 10, &value), "read %s", *text);
}

TEST_GROUP(number, CASE(whole_numbers_keep_within_their_bounds),
           CASE(seeds_keep_all_64_bits_and_never_wrap),
           CASE(reals_are_finite_and_within_their_bounds))
