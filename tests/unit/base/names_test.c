#include "tests/unit/support.h"

#include "base/names.h"

TEST(names_keep_their_numbers_as_the_set_grows) {
    Names names = {0};
    for (int i = 0; i < 2000; i++) {
        char *name = string_format("bot %d", i % 1000);
        assert_int_equal(names_find(&names, name), i < 1000 ? NAME_UNKNOWN : i % 1000);
        assert_int_equal(names_add(&names, name), i % 1000);
        free(name);
    }
    names_free(&names);
}

TEST(a_name_is_printable_and_limited_in_characters) {
    Error error = {0};
    Text name = {0};
    text_repeat(&name, "王", NAME_LIMIT_CHARACTERS);
    assert_true(name_check(name.bytes, &error));
    text_add(&name, "x");
    const char *bad[][2] = {
        {name.bytes, "limit of 100"}, {"", "empty"}, {"a\nb", "line break"}, {"\xFF", "UTF-8"}};
    FOR_ROWS (row, bad) {
        assert_false(name_check((*row)[0], &error));
        assert_refused(&error, (*row)[1]);
    }
    text_free(&name);
}

TEST_GROUP(names, CASE(names_keep_their_numbers_as_the_set_grows),
           CASE(a_name_is_printable_and_limited_in_characters))
