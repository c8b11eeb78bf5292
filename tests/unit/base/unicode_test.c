#include "tests/unit/support.h"

#include "base/unicode.h"

TEST(validity_ends_at_the_first_bad_byte) {
    assert_int_equal(unicode_valid_length(BYTES("aé王\U0001F600")), 10);
    assert_int_equal(unicode_valid_length(BYTES("a\0b")), 1);
    assert_int_equal(unicode_valid_length(BYTES("a\xC3")), 1);         /* cut short */
    assert_int_equal(unicode_valid_length(BYTES("a\xC0\xAF")), 1);     /* overlong */
    assert_int_equal(unicode_valid_length(BYTES("a\xED\xA0\x80")), 1); /* a surrogate */
}

TEST(what_could_steer_a_terminal_is_escaped) {
    static const char *const STRINGS[][2] = {
        {"Zoë 王 <b>", "Zoë 王 <b>"},
        {"a\r\n\tb", "a\\r\\n\\tb"},
        {"\x1B[2J\x7F", "\\x1b[2J\\x7f"},
        {"\xC2\x9B", "\\xc2\\x9b"},
        {"\xE2\x80\xAE\xE2\x80\xAC", "\\xe2\\x80\\xae\\xe2\\x80\\xac"},
        {"\xE2\x80\xA8", "\\xe2\\x80\\xa8"},
        {"\xEF\xBF\xBF", "\\xef\\xbf\\xbf"},
        {"caf\xE9!", "caf\\xe9!"},
    };
    FOR_ROWS (row, STRINGS) {
        const char *raw = (*row)[0], *shown = (*row)[1];
        Text text = {0};
        unicode_escape(&text, raw, strlen(raw));
        assert_owned_string(text_take(&text), shown);
        assert_int_equal(unicode_is_printable(raw), string_equals(raw, shown));
    }
    Text lines = {0};
    unicode_escape_lines(&lines, BYTES("a\0\r\nb"));
    assert_owned_string(text_take(&lines), "a\\x00\\r\nb");
}

TEST(length_counts_characters_and_width_counts_columns) {
    static const struct {
        const char *string;
        int length, width;
    } STRINGS[] = {{"", 0, 0}, {"Zoë", 3, 3}, {"Zoe\u0308", 4, 3}, {"王様", 2, 4}, {"a\xFF", 2, 2}};
    FOR_ROWS (row, STRINGS) {
        assert_int_equal(unicode_length(row->string), row->length);
        assert_int_equal(unicode_width(row->string), row->width);
    }
}

TEST(one_name_has_one_spelling_and_one_key) {
    assert_owned_string(unicode_compose("Zoe\u0308"), "Zoë");
    assert_owned_string(unicode_fold("ZO\u200bE\u0308"), "zoë");
    assert_owned_string(unicode_fold("Straße"), "strasse");
}

TEST(bytes_that_are_not_utf8_are_left_as_they_are) {
    assert_owned_string(unicode_compose("Zo\xEB"), "Zo\xEB");
    assert_owned_string(unicode_fold("Zo\xEB"), "Zo\xEB");
}

TEST_GROUP(unicode, CASE(validity_ends_at_the_first_bad_byte),
           CASE(what_could_steer_a_terminal_is_escaped),
           CASE(length_counts_characters_and_width_counts_columns),
           CASE(one_name_has_one_spelling_and_one_key),
           CASE(bytes_that_are_not_utf8_are_left_as_they_are))
