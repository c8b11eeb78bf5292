#include "tests/unit/support.h"

TEST(formatting_is_whole_at_every_length) {
    for (int width = 1; width < 300; width++) {
        Text text = {0};
        text_add(&text, "<");
        text_format(&text, "%*d", width, 7);
        assert_int_equal(text.length, 1 + width);
        assert_string_equal(text.bytes + width, "7");
        text_free(&text);
    }
}

TEST(a_text_may_hold_nuls_and_is_never_null) {
    Text text = {0};
    assert_string_equal(text_string(&text), "");
    assert_owned_string(text_take(&text), "");
    text_append(&text, BYTES("a\0"));
    text_repeat(&text, "bc", 2);
    assert_memory_equal(text.bytes, "a\0bcbc", 7);
    text_clear(&text);
    assert_owned_string(text_take(&text), "");
}

TEST(shell_words_are_quoted_only_where_needed) {
    static const char *const WORDS[][2] = {{"a=http://b:80/c", "a=http://b:80/c"},
                                           {"", "''"},
                                           {"1|1", "'1|1'"},
                                           {"$PORT ~", "'$PORT ~'"},
                                           {"it's", "'it'\\''s'"}};
    FOR_ROWS (row, WORDS) {
        Text text = {0};
        text_add_shell_word(&text, (*row)[0]);
        assert_owned_string(text_take(&text), (*row)[1]);
    }
}

TEST(trimming_takes_blanks_and_no_part_of_a_letter) {
    static const char *const STRINGS[][2] = {{"", ""},
                                             {" \u00a0\t", ""},
                                             {"\u00a0 a b\r\n\u00a0", "a b"},
                                             {"£ voilà ", "£ voilà"},
                                             {"\ufeff\u3000a\u2009b\u202f\u200b\u200e", "a\u2009b"},
                                             {" \xA0 a\u200d ", "\xA0 a\u200d"}};
    FOR_ROWS (row, STRINGS) {
        char *copy = string_copy((*row)[0]);
        assert_string_equal(string_trim(copy), (*row)[1]);
        free(copy);
    }
}

TEST(null_equals_only_null) {
    assert_true(string_equals(string_copy(NULL), NULL));
    assert_false(string_equals("", NULL));
    assert_false(string_equals(string_after("cm", "cmd"), ""));
}

TEST_GROUP(text, CASE(formatting_is_whole_at_every_length),
           CASE(a_text_may_hold_nuls_and_is_never_null),
           CASE(shell_words_are_quoted_only_where_needed),
           CASE(trimming_takes_blanks_and_no_part_of_a_letter), CASE(null_equals_only_null))
