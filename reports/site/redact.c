#include "reports/site/redact.h"

#include "referee/arena/address.h"
#include "referee/base/names.h"
#include "referee/base/unicode.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define WORD_ENDS " \t\r\n\"'<>(){},;"

/* Shorter parts of an address, such as "80" or "m", would hide too much that is innocent. */
enum { SHORTEST_SECRET = 4 };

static void add_parts(Strings *secrets, const char *text, const char *separators) {
    char *copy = string_copy(text), *rest = copy;
    for (const char *part; (part = strsep(&rest, separators));)
        if (strlen(part) >= SHORTEST_SECRET && strcasecmp(part, "http") != 0 &&
            !string_equals(part, "port"))
            LIST_PUSH(secrets, string_copy(part));
    free(copy);
}

/* The host, port, path and login of the URL, and the words of the command. */
static Strings list_secrets(const char *url, const char *address) {
    Strings secrets = {0};
    Url parsed;
    Error malformed = {0};
    add_parts(&secrets, url, ":/@");
    if (url_parse(url, &parsed, &malformed)) {
        LIST_PUSH(&secrets, string_format("%s:", parsed.host));
        if (*parsed.path)
            LIST_PUSH(&secrets, string_format("%s/", parsed.path));
        url_free(&parsed);
    }
    error_clear(&malformed);
    if (address_is_command(address))
        add_parts(&secrets, strchr(address, ':') + 1, WORD_ENDS "=&|");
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

static bool gives_away(const char *word, const Strings *secrets) {
    bool found = contains(word, "://") || contains(word, ":\\/\\/") ||
                 contains(word, "localhost") || has_ip_address(word);
    FOR_EACH (char *, secret, secrets)
        found = found || contains(word, *secret);
    return found;
}

static bool ends_word(char byte) {
    return !byte || strchr(WORD_ENDS, byte);
}

char *redact_reply(const Evidence *evidence, const char *address) {
    Strings secrets = list_secrets(evidence->url, address);
    Text clean = {0};
    const char *start = text_string(&evidence->reply), *end = start + evidence->reply.length;
    for (const char *stop; start < end; start = stop) {
        for (stop = start + 1; stop < end && !ends_word(*start) && !ends_word(*stop);)
            stop++;
        char *word = string_slice(start, stop);
        /* A word that was cut off may be the start of anything. */
        bool was_cut = stop == end && evidence->reply.length == EVIDENCE_REPLY_BYTES &&
                       start > evidence->reply.bytes && !ends_word(*start);
        if (was_cut || gives_away(word, &secrets))
            text_add(&clean, was_cut ? "…" : "[hidden]");
        else
            unicode_escape(&clean, start, (size_t)(stop - start));
        free(word);
    }
    strings_free(&secrets);
    return text_take(&clean);
}
