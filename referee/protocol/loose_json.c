/* Rewrites the object as strict JSON, and leaves the parsing to cJSON. */
#include "referee/protocol/loose_json.h"

#include "referee/base/memory.h"
#include "referee/base/unicode.h"

#include <ctype.h>
#include <string.h>

/* Stands in for a NUL, at which cJSON would cut a string short: "4|5\u0000x" is not 4|5. */
#define REPLACEMENT "\\ufffd"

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
    length = LESSER(length, (size_t)(rewrite->end - rewrite->at));
    text_append(&rewrite->strict, rewrite->at, length);
    rewrite->at += length;
}

static void replace(Rewrite *rewrite, const char *with) {
    rewrite->at++;
    text_add(&rewrite->strict, with);
}

static void rewrite_string(Rewrite *rewrite) {
    char quote = *rewrite->at;
    replace(rewrite, "\"");
    while (rewrite->at < rewrite->end && *rewrite->at != quote) {
        if (skip(rewrite, "\\u0000"))
            text_add(&rewrite->strict, REPLACEMENT);
        else if (skip(rewrite, "\\'"))
            text_add(&rewrite->strict, "'");
        else if (*rewrite->at == '\0')
            replace(rewrite, REPLACEMENT);
        else if (*rewrite->at == '"')
            replace(rewrite, "\\\"");
        else
            copy(rewrite, *rewrite->at == '\\' ? 2 : 1);
    }
    if (rewrite->at < rewrite->end)
        replace(rewrite, "\"");
}

static bool is_word_part(char byte) {
    return isalnum((unsigned char)byte) || (byte && strchr("_$+-.", byte));
}

/* A number, a constant, or a bare word such as a key or NaN, which becomes a string. */
static void rewrite_word(Rewrite *rewrite) {
    static const char *const CONSTANTS[][2] = {
        {"true", "True"}, {"false", "False"}, {"null", "None"}};
    const char *start = rewrite->at;
    while (rewrite->at < rewrite->end && is_word_part(*rewrite->at))
        rewrite->at++;
    char *word = string_slice(start, rewrite->at);
    const char *literal = isdigit((unsigned char)word[*word == '-']) ? word : NULL;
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
