/*
 * Bots print their replies by hand, or with their language's own notation: bare keys, single
 * quotes, True and None. One pass rewrites the first object of the reply as strict JSON, token by
 * token, and cJSON then parses that. The pass also replaces the few things that cJSON would
 * misread.
 */
#include "referee/protocol/loose_json.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/unicode.h"

#include <ctype.h>
#include <float.h>
#include <string.h>

/*
 * Stands in for a NUL, at which cJSON would cut a string short ("4|5\u0000x" is not 4|5), and for
 * an escape that it would read as a NUL or refuse.
 */
#define REPLACEMENT "\\ufffd"

/* cJSON reads no more of a number than this. */
enum { NUMBER_LIMIT_BYTES = 63, UNIT_ESCAPE_BYTES = 6 };

typedef struct {
    const char *at, *end;
    Text strict;
} Rewrite;

static bool skip(Rewrite *rewrite, const char *expected) {
    size_t length = strlen(expected);
    if ((size_t)(rewrite->end - rewrite->at) < length || memcmp(rewrite->at, expected, length) != 0)
        return false;
    rewrite->at += length;
    return true;
}

static void copy(Rewrite *rewrite, size_t length) {
    text_append(&rewrite->strict, rewrite->at, length);
    rewrite->at += length;
}

static void replace(Rewrite *rewrite, const char *with) {
    rewrite->at++;
    text_add(&rewrite->strict, with);
}

/* The value of a \uXXXX escape that lies `offset` bytes ahead, or 0 if there is none. */
static long code_unit(const Rewrite *rewrite, int offset) {
    if (rewrite->end - rewrite->at < offset + UNIT_ESCAPE_BYTES)
        return 0;
    char escape[UNIT_ESCAPE_BYTES + 1] = {0};
    memcpy(escape, rewrite->at + offset, UNIT_ESCAPE_BYTES);
    const char *digits = string_after(escape, "\\u");
    return digits && strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : 0;
}

/* The length of the escape that comes next, or 0 if cJSON would not read it correctly. */
static size_t escape_length(const Rewrite *rewrite) {
    enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_MASK = 0xFC00 };
    if (rewrite->end - rewrite->at >= 2 && rewrite->at[1] && strchr("\"\\/bfnrt", rewrite->at[1]))
        return 2;
    long unit = code_unit(rewrite, 0);
    if (unit == 0 || (unit & SURROGATE_MASK) == LOW_SURROGATE)
        return 0;
    if ((unit & SURROGATE_MASK) != HIGH_SURROGATE)
        return UNIT_ESCAPE_BYTES;
    bool paired = (code_unit(rewrite, UNIT_ESCAPE_BYTES) & SURROGATE_MASK) == LOW_SURROGATE;
    return paired ? 2 * UNIT_ESCAPE_BYTES : 0;
}

static void rewrite_string(Rewrite *rewrite) {
    char quote = *rewrite->at;
    replace(rewrite, "\"");
    while (rewrite->at < rewrite->end && *rewrite->at != quote) {
        size_t length = *rewrite->at == '\\' ? escape_length(rewrite) : 1;
        if (skip(rewrite, "\\'"))
            text_add(&rewrite->strict, "'");
        else if (length == 0 || *rewrite->at == '\0')
            replace(rewrite, REPLACEMENT);
        else if (*rewrite->at == '"')
            replace(rewrite, "\\\"");
        else
            copy(rewrite, length);
    }
    if (rewrite->at < rewrite->end)
        replace(rewrite, "\"");
}

/* Python 2 prints u'text'. */
static bool is_string_prefix(const Rewrite *rewrite) {
    return rewrite->end - rewrite->at >= 2 && rewrite->at[0] == 'u' &&
           (rewrite->at[1] == '\'' || rewrite->at[1] == '"');
}

static bool is_word_part(char byte) {
    return isalnum((unsigned char)byte) || (byte && strchr("_$+-.", byte));
}

static bool is_number(const char *word) {
    double value;
    return isdigit((unsigned char)word[*word == '-']) && !strpbrk(word, "xX") &&
           strlen(word) <= NUMBER_LIMIT_BYTES && number_parse_real(word, -DBL_MAX, DBL_MAX, &value);
}

/* A number, a constant, or a bare word such as a key or NaN, which becomes a string. */
static void rewrite_word(Rewrite *rewrite) {
    static const char *const CONSTANTS[][2] = {
        {"true", "True"}, {"false", "False"}, {"null", "None"}};
    const char *start = rewrite->at;
    while (rewrite->at < rewrite->end && is_word_part(*rewrite->at))
        rewrite->at++;
    char *word = string_slice(start, rewrite->at);
    const char *literal = is_number(word) ? word : NULL;
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++)
        if (string_equals(word, CONSTANTS[i][0]) || string_equals(word, CONSTANTS[i][1]))
            literal = CONSTANTS[i][0];
    if (literal)
        text_add(&rewrite->strict, literal);
    else
        text_format(&rewrite->strict, "\"%s\"", word);
    free(word);
}

cJSON *loose_json_object(const char *bytes, size_t length) {
    Rewrite rewrite = {.at = bytes, .end = bytes + length};
    while (rewrite.at < rewrite.end &&
           (isspace((unsigned char)*rewrite.at) || *rewrite.at == BYTE_ORDER_MARK[0])) {
        if (*rewrite.at != BYTE_ORDER_MARK[0])
            rewrite.at++;
        else if (!skip(&rewrite, BYTE_ORDER_MARK))
            return NULL;
    }
    if (rewrite.at == rewrite.end || *rewrite.at != '{')
        return NULL;
    int depth = 0;
    do {
        char byte = *rewrite.at;
        depth += (byte == '{') - (byte == '}');
        if (byte == '"' || byte == '\'')
            rewrite_string(&rewrite);
        else if (is_string_prefix(&rewrite))
            rewrite.at++;
        else if (is_word_part(byte))
            rewrite_word(&rewrite);
        else if (iscntrl((unsigned char)byte) && !isspace((unsigned char)byte))
            replace(&rewrite, "?"); /* cJSON would skip it as white space */
        else
            copy(&rewrite, 1);
    } while (depth > 0 && rewrite.at < rewrite.end);
    cJSON *object = cJSON_ParseWithLength(rewrite.strict.bytes, rewrite.strict.length);
    text_free(&rewrite.strict);
    return object;
}
