#include "base/text.h"

#include "base/memory.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

static void reserve(Text *text, size_t extra) {
    size_t needed = text->length + extra + 1;
    if (text->bytes && needed <= text->capacity)
        return;
    text->capacity = GREATER(needed, GREATER(64, 2 * text->capacity));
    text->bytes = memory_check(realloc(text->bytes, text->capacity));
}

void text_append(Text *text, const char *bytes, size_t length) {
    reserve(text, length);
    if (length > 0)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(Text *text, const char *string) {
    text_append(text, string, strlen(string));
}

void text_repeat(Text *text, const char *string, int times) {
    for (int i = 0; i < times; i++)
        text_add(text, string);
}

void text_vformat(Text *text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    reserve(text, 0);
    size_t room = text->capacity - text->length;
    int length = vsnprintf(text->bytes + text->length, room, format, arguments);
    assert(length >= 0);
    if ((size_t)length >= room) {
        reserve(text, (size_t)length);
        vsnprintf(text->bytes + text->length, (size_t)length + 1, format, again);
    }
    text->length += (size_t)length;
    va_end(again);
}

void text_format(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

void text_add_shell_word(Text *text, const char *word) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    if (*word && !word[strspn(word, PLAIN)]) {
        text_add(text, word);
        return;
    }
    text_add(text, "'");
    for (; *word; word++) {
        if (*word == '\'')
            text_add(text, "'\\''");
        else
            text_append(text, word, 1);
    }
    text_add(text, "'");
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

char *text_take(Text *text) {
    text_append(text, "", 0);
    char *bytes = text->bytes;
    *text = (Text){0};
    return bytes;
}

void text_clear(Text *text) {
    text->length = 0;
    if (text->bytes)
        text->bytes[0] = '\0';
}

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

char *string_copy(const char *string) {
    return string ? memory_check(strdup(string)) : NULL;
}

char *string_slice(const char *start, const char *end) {
    return memory_check(strndup(start, (size_t)(end - start)));
}

char *string_format(const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    return text_take(&text);
}

bool string_equals(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

const char *string_after(const char *string, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(string, prefix, length) == 0 ? string + length : NULL;
}

/* Not every invisible character: joiners and tags can be part of a name's last letter. */
static bool is_blank(int32_t character) {
    enum { ZERO_WIDTH = 0x200B, LEFT_TO_RIGHT = 0x200E, RIGHT_TO_LEFT = 0x200F };
    enum { WORD_JOINER = 0x2060, ZERO_WIDTH_NO_BREAK = 0xFEFF };
    return character == '\t' || character == '\r' || character == '\n' || character == ZERO_WIDTH ||
           character == LEFT_TO_RIGHT || character == RIGHT_TO_LEFT || character == WORD_JOINER ||
           character == ZERO_WIDTH_NO_BREAK || utf8proc_category(character) == UTF8PROC_CATEGORY_ZS;
}

char *string_trim(char *string) {
    char *start = NULL, *end = string;
    for (char *cursor = string, *limit = string + strlen(string); cursor < limit;) {
        int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((uint8_t *)cursor, limit - cursor, &character);
        char *next = cursor + GREATER(length, 1);
        if (length < 0 || !is_blank(character)) {
            start = start ? start : cursor;
            end = next;
        }
        cursor = next;
    }
    *end = '\0';
    return start ? start : end;
}

bool string_has_blank(const char *string) {
    for (const uint8_t *cursor = (const uint8_t *)string; *cursor;) {
        int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate(cursor, -1, &character);
        if (length > 0 && is_blank(character))
            return true;
        cursor += GREATER(length, 1);
    }
    return false;
}

const char *plural(long long count) {
    return count == 1 ? "" : "s";
}

bool number_parse_int(const char *text, int low, int high, int *value) {
    char *end;
    long long parsed = strtoll(text, &end, 10);
    if (end == text || *end || parsed < low || parsed > high)
        return false;
    *value = (int)parsed;
    return true;
}

bool number_parse_u64(const char *text, uint64_t *value) {
    /* strtoull would take a minus sign and wrap round. */
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    unsigned long long parsed = strtoull(text, &end, 10);
    if (*end || errno == ERANGE)
        return false;
    *value = parsed;
    return true;
}

bool number_parse_real(const char *text, double low, double high, double *value) {
    char *end;
    double parsed = strtod(text, &end);
    if (end == text || *end || !(parsed >= low && parsed <= high))
        return false;
    *value = parsed;
    return true;
}
