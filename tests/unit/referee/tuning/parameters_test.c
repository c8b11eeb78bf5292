#include "tests/unit/support.h"

#include "referee/tuning/parameters.h"

#include <string.h>

TEST(a_parameter_is_written_with_the_decimals_that_its_range_needs) {
    static const struct {
        const char *text;
        double value;
        const char *numeral;
    } CASES[] = {
        {"edge=6:0:30", 6.6, "7"},
        {"edge=6:-9:9", -0.4, "0"},
        {"x=6.0:0:30", 6.666, "6.67"},
        {"x=0.5:0:1", 1 / 3.0, "0.333"},
        {"x=0.12345:0:1", 0.12345, "0.12345"},
        {"x=1e-4:0:1e-3", 0.00025, "0.000250"},
        {"x=0.:-1e9:1e9", -1e9, "-1000000000.0"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Parameters parameters = {0};
        assert_true(parameters_add(&parameters, CASES[i].text, &(Error){0}));
        assert_string_equal(parameter_numeral(parameters.items, CASES[i].value).text,
                            CASES[i].numeral);
    }
}

TEST(a_bad_parameter_is_refused_with_its_cause) {
    static const char *const CASES[][2] = {
        {"6:0:30", "NAME="},
        {"2x=6:0:30", "NAME="},
        {"a b=6:0:30", "NAME="},
        {"x=6:0", "expected"},
        {"x=6:0:30:1", "expected"},
        {"x=nan:0:1", "expected"},
        {"x=1:0:2e9", "expected"},
        {"x=0,5:0:1", "expected"},
        {"x=1:1:1", "above LOW"},
        {"x=0:6:30", "START must"},
        {"port=1:0:2", "listens"},
        {"edge=1:0:2", "twice"},
        {"abcdefghijklmnopqrstuvwxyz0123456=1:0:2", "up to 32"},
    };
    Parameters parameters = {0};
    assert_true(parameters_add(&parameters, "edge=6:0:30", &(Error){0}));
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Error error = {0};
        assert_false(parameters_add(&parameters, CASES[i][0], &error));
        assert_that(strstr(error.message, CASES[i][1]), "%s: %s", CASES[i][0], error.message);
        error_clear(&error);
    }
    Error error = {0};
    while (!error.kind) {
        char *text = string_format("p%d=1:0:2", parameters.count);
        parameters_add(&parameters, text, &error);
        free(text);
    }
    assert_int_equal(parameters.count, MAX_PARAMETERS);
    error_clear(&error);
}

TEST(only_the_placeholders_of_parameters_are_filled_in) {
    static const char PATTERN[] = "{e} {edge}{edge} {{e}} {port} ${e} {a,b} { e } {} {1} {e";
    Parameters parameters = {0};
    Error error = {0};
    parameters_add(&parameters, "edge=6:0:30", &error);
    parameters_add(&parameters, "e=-0.5:-1:0", &error);
    assert_true(parameters_check_pattern(&parameters, PATTERN, &error));
    Vector start = parameters_start(&parameters);
    char *filled = parameters_fill_in(&parameters, &start, PATTERN);
    assert_string_equal(filled, "-0.500 66 {-0.500} {port} ${e} {a,b} { e } {} {1} {e");
    free(filled);
}

TEST_GROUP(parameters, CASE(a_parameter_is_written_with_the_decimals_that_its_range_needs),
           CASE(a_bad_parameter_is_refused_with_its_cause),
           CASE(only_the_placeholders_of_parameters_are_filled_in))
