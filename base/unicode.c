/*
 * Every function here walks its text a character at a time with utf8proc. A byte that is not valid
 * UTF-8 counts as one unprintable character, so any bytes at all can be measured and shown.
 */
#include "base/unicode.h"

#include "base/memory.h"

#include <string.h>
#include <utf8proc.h>

enum { INVALID = -1 };

/* Steps over one character, or over one byte if it is INVALID. */
static int32_t next_character(const char **cursor, const char *end) {
    int32_t character = INVALID;
    utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)*cursor, end - *cursor, &character);
    *cursor += length > 0 ? length : 1;
    return length > 0 ? character : INVALID;
}

static bool is_printable(int32_t character) {
    bool reorders = (character >= 0x202A && character <= 0x202E) ||
                    (character >= 0x2066 && character <= 0x2069);
    bool banned_from_xml = character == 0xFFFE || character == 0xFFFF;
    if (character == INVALID || reorders || banned_from_xml)
        return false;
    utf8proc_category_t category = utf8proc_category(character);
    return category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_ZL &&
           category != UTF8PROC_CATEGORY_ZP;
}

size_t unicode_valid_length(const char *bytes, size_t length) {
    for (const char *cursor = bytes, *end = bytes + length; cursor < end;) {
        const char *start = cursor;
        if (next_character(&cursor, end) <= 0)
            return (size_t)(start - bytes);
    }
    return length;
}

bool unicode_is_printable(const char *string) {
    for (const char *end = string + strlen(string); string < end;)
        if (!is_printable(next_character(&string, end)))
            return false;
    return true;
}

static void escape(Text *text, const char *bytes, size_t length, bool keep_lines) {
    for (const char *cursor = bytes, *end = bytes + length; cursor < end;) {
        const char *start = cursor;
        int32_t character = next_character(&cursor, end);
        if (is_printable(character) || (keep_lines && character == '\n'))
            text_append(text, start, (size_t)(cursor - start));
        else if (character == '\n' || character == '\r' || character == '\t')
            text_add(text, character == '\n' ? "\\n" : character == '\r' ? "\\r" : "\\t");
        else
            for (; start < cursor; start++)
                text_format(text, "\\x%02x", (unsigned char)*start);
    }
}

void unicode_escape(Text *text, const char *bytes, size_t length) {
    escape(text, bytes, length, false);
}

void unicode_escape_lines(Text *text, const char *bytes, size_t length) {
    escape(text, bytes, length, true);
}

int unicode_length(const char *string) {
    int length = 0;
    for (const char *end = string + strlen(string); string < end; length++)
        next_character(&string, end);
    return length;
}

int unicode_width(const char *string) {
    int width = 0;
    for (const char *end = string + strlen(string); string < end;) {
        int32_t character = next_character(&string, end);
        width += character == INVALID ? 1 : utf8proc_charwidth(character);
    }
    return width;
}

/* utf8proc answers invalid text with NULL, as it does a lack of memory. */
static char *normalize(const char *string, uint8_t *(*form)(const uint8_t *)) {
    size_t length = strlen(string);
    if (unicode_valid_length(string, length) < length)
        return string_copy(string);
    return memory_check(form((const uint8_t *)string));
}

char *unicode_compose(const char *string) {
    return normalize(string, utf8proc_NFC);
}

char *unicode_fold(const char *string) {
    return normalize(string, utf8proc_NFKC_Casefold);
}

char *unicode_words(const char *string) {
    Text words = {0};
    bool after_gap = false, after_small = false;
    for (const char *end = string + strlen(string); string < end;) {
        const char *start = string;
        int32_t character = next_character(&string, end);
        utf8proc_category_t category = utf8proc_category(character);
        /* The letters, the marks and the numbers are adjacent categories. */
        bool is_in_word = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO;
        bool begins = after_gap || !is_in_word || (after_small && category == UTF8PROC_CATEGORY_LU);
        if (is_in_word || character == '(') {
            text_add(&words, begins && words.length > 0 ? " " : "");
            text_append(&words, start, (size_t)(string - start));
        }
        after_gap = !is_in_word;
        after_small = category == UTF8PROC_CATEGORY_LL;
    }
    char *folded = unicode_fold(text_string(&words));
    text_free(&words);
    return folded;
}

char *unicode_shorten(const char *string, int width) {
    if (unicode_width(string) <= width)
        return string_copy(string);
    const char *end = string + strlen(string), *kept = string;
    for (const char *next = string; next < end; kept = next) {
        width -= utf8proc_charwidth(next_character(&next, end));
        if (width < 1)
            break;
    }
    return string_format("%.*s…", (int)(kept - string), string);
}
