#include "reports/site/redact.h"

#include "referee/base/names.h"
#include "referee/base/unicode.h"
#include "referee/http/url.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define WORD_ENDS " \t\r\n\"'<>(){},;"
#define PART_ENDS WORD_ENDS ":/@=&|[]"

/* Shorter parts of an address, such as "80" or "m", would hide too much that is innocent. */
enum { SHORTEST_SECRET = 4 };

typedef struct {
    Strings parts; /* hidden wherever they appear */
    Strings words; /* hidden where they stand alone */
} Secrets;

/* Servers often quote a path or a login with its %20 and the like undone. Caller frees. */
static char *percent_decoded(const char *text) {
    Text decoded = {0};
    for (; *text; text++) {
        char byte = *text;
        if (byte == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            byte = (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16);
            text += 2;
        }
        text_append(&decoded, byte ? &byte : " ", 1);
    }
    return text_take(&decoded);
}

/* Parts that are too short go to `short_parts`, unless that is NULL. */
static void add_parts(Strings *parts, Strings *short_parts, const char *text) {
    char *decoded = percent_decoded(text), *both = string_format("%s %s", text, decoded),
         *rest = both;
    for (const char *part; (part = strsep(&rest, PART_ENDS));) {
        Strings *list = strlen(part) >= SHORTEST_SECRET ? parts : short_parts;
        if (list && *part && strcasecmp(part, "http") != 0 && !string_equals(part, "port"))
            LIST_PUSH(list, string_copy(part));
    }
    free(both);
    free(decoded);
}

/* The host, port, path and login of the URL, and the words of the addresses. */
static Secrets list_secrets(const char *url, const char *addresses) {
    Secrets secrets = {0};
    Url parsed;
    Error malformed = {0};
    add_parts(&secrets.parts, &secrets.words, url);
    add_parts(&secrets.parts, NULL, addresses);
    if (url_parse(url, &parsed, &malformed)) {
        const char *host = parsed.host;
        LIST_PUSH(&secrets.parts, *host == '[' ? string_slice(host + 1, host + strlen(host) - 1)
                                               : string_format("%s:", host));
        if (*parsed.path)
            LIST_PUSH(&secrets.parts, string_format("%s/", parsed.path));
        url_free(&parsed);
    }
    error_clear(&malformed);
    return secrets;
}

static bool contains(const char *word, const char *part) {
    for (size_t length = strlen(part); *word; word++)
        if (strncasecmp(word, part, length) == 0)
            return true;
    return false;
}

static bool has_ip_address(const char *word) {
    for (int dots = 0; *word; word++) {
        if (*word == '.' && isdigit((unsigned char)word[1]) && ++dots == 3)
            return true;
        dots = *word == '.' || isdigit((unsigned char)*word) ? dots : 0;
    }
    return false;
}

static bool gives_away(const char *word, const Secrets *secrets) {
    bool found = contains(word, "://") || contains(word, ":\\/\\/") ||
                 contains(word, "localhost") || has_ip_address(word);
    FOR_EACH (char *, secret, &secrets->parts)
        found = found || contains(word, *secret);
    FOR_EACH (char *, secret, &secrets->words)
        found = found || strcasecmp(word, *secret) == 0;
    return found;
}

static bool ends_word(char byte) {
    return !byte || strchr(WORD_ENDS, byte);
}

/* A URL's login is sent in base64, and a page that lists the request's headers shows it so. */
static bool is_login(const char *reply, const char *word) {
    static const char SCHEME[] = "Basic ";
    size_t length = strlen(SCHEME);
    return (size_t)(word - reply) >= length && memcmp(word - length, SCHEME, length) == 0;
}

char *redact_reply(const Evidence *evidence, const char *addresses) {
    Secrets secrets = list_secrets(evidence->url, addresses);
    Text clean = {0};
    const char *start = text_string(&evidence->reply), *end = start + evidence->reply.length;
    for (const char *stop; start < end; start = stop) {
        for (stop = start + 1; stop < end && !ends_word(*start) && !ends_word(*stop);)
            stop++;
        char *word = string_slice(start, stop);
        /* A word that was cut off may be the start of anything. */
        bool was_cut = stop == end && evidence->reply.length == EVIDENCE_REPLY_BYTES &&
                       start > evidence->reply.bytes && !ends_word(*start);
        if (was_cut || gives_away(word, &secrets) || is_login(text_string(&evidence->reply), start))
            text_add(&clean, was_cut ? "…" : "[hidden]");
        else
            unicode_escape(&clean, start, (size_t)(stop - start));
        free(word);
    }
    strings_free(&secrets.parts);
    strings_free(&secrets.words);
    return text_take(&clean);
}
