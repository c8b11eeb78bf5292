#include "base/http/url.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/unicode.h"

#include <ctype.h>
#include <curl/curl.h>
#include <string.h>
#include <strings.h>

/* NULL if the URL has no such part. Caller frees. */
static char *part_of(CURLU *parsed, CURLUPart part, unsigned flags) {
    char *text = NULL;
    curl_url_get(parsed, part, &text, flags);
    char *copy = string_copy(text);
    curl_free(text);
    return copy;
}

static bool has_part(CURLU *parsed, CURLUPart part) {
    char *text = part_of(parsed, part, 0);
    bool present = text != NULL;
    free(text);
    return present;
}

static void cut_slashes(char *text) {
    for (size_t length = strlen(text); length > 0 && text[length - 1] == '/'; length--)
        text[length - 1] = '\0';
}

static bool is_one_word(const char *text) {
    return unicode_is_printable(text) && !string_has_blank(text) && !strchr(text, '#');
}

/* Is there a parameter of that name after the URL's question mark? */
static bool has_parameter(const char *url, const char *name, size_t length) {
    for (const char *mark = strchr(url, '?'); mark; mark = strchr(mark + 1, '&'))
        if (strcspn(mark + 1, "=&") == length && memcmp(mark + 1, name, length) == 0)
            return true;
    return false;
}

static const char *find_problem(CURLU *parsed, const char *text) {
    bool has_scheme = strstr(text, "://");
    if (has_scheme && strncasecmp(text, "http://", 7) != 0 && strncasecmp(text, "https://", 8) != 0)
        return "only http and https are spoken";
    char *complete = string_format("%s%s", has_scheme ? "" : "http://", text);
    CURLUcode code = curl_url_set(parsed, CURLUPART_URL, complete, 0);
    free(complete);
    if (code != CURLUE_OK)
        return code == CURLUE_BAD_PORT_NUMBER ? "the port must be a number from 1 to 65535"
                                              : "its host is missing or malformed";
    if (!has_scheme && has_part(parsed, CURLUPART_USER))
        return "it looks like an e-mail address";
    if (!has_scheme && !has_part(parsed, CURLUPART_PORT)) {
        char *port = string_format("%d", DEFAULT_BOT_PORT);
        curl_url_set(parsed, CURLUPART_PORT, port, 0);
        free(port);
    }
    return NULL;
}

/* libcurl decodes a host's %XX, which can leave text that would be read back as another host. */
static bool host_reads_back(const Url *url) {
    CURLU *again = memory_check(curl_url());
    curl_url_set(again, CURLUPART_URL, url->text, 0);
    char *host = part_of(again, CURLUPART_HOST, 0);
    bool same = host && strcasecmp(host, url->host) == 0;
    free(host);
    curl_url_cleanup(again);
    return same && !strpbrk(url->host, ",%?") && is_one_word(url->text);
}

static const char *fill_in(CURLU *parsed, Url *url) {
    url->host = memory_check(part_of(parsed, CURLUPART_HOST, 0));
    for (char *letter = url->host; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    url->text = memory_check(part_of(parsed, CURLUPART_URL, 0));
    url->path = memory_check(part_of(parsed, CURLUPART_PATH, 0));
    cut_slashes(url->text);
    cut_slashes(url->path);
    char *port = memory_check(part_of(parsed, CURLUPART_PORT, CURLU_DEFAULT_PORT));
    bool valid_port = number_parse_int(port, 1, 65535, &url->port);
    free(port);
    if (!*url->host || strchr(".-", *url->host) || !host_reads_back(url))
        return "its host is missing or malformed";
    return valid_port ? NULL : "the port must be a number from 1 to 65535";
}

/* A lone port is a URL by the letter, since any number reads as an IP address. */
static bool check_numeric_host(const char *text, const char *host, Error *error) {
    if (number_parse_int(text, 1, 65535, &(int){0}))
        return REFUSE(
            error,
            "\"%s\" would be read as the host %s. For a port on this machine, write 127.0.0.1:%s",
            text, host, text);
    return host[strspn(host, "0123456789.")] || strstr(text, host) ||
           REFUSE(error,
                  "\"%s\" would be read as the host %s. Write all four numbers of the address, "
                  "with no leading zeros",
                  text, host);
}

static const char *check_query(const char *text) {
    for (const char *name = "yogmv"; *name; name++)
        if (has_parameter(text, name, 1))
            return "its query may not set y, o, g, m or v, which the referee sends";
    return NULL;
}

/* The query is kept byte for byte, since it may be signed. */
static const char *take_apart(const char *text, Url *url) {
    if (!is_one_word(text))
        return "it may not have a space or a fragment";
    const char *query = text + strcspn(text, "?");
    char *base = string_slice(text, query);
    CURLU *parsed = memory_check(curl_url());
    const char *problem = find_problem(parsed, base);
    if (!problem)
        problem = fill_in(parsed, url);
    curl_url_cleanup(parsed);
    free(base);
    if (problem)
        return problem;
    if (*query && query[1]) {
        base = url->text;
        url->text = string_format("%s%s%s", base, *url->path ? "" : "/", query);
        free(base);
    }
    return strlen(url->text) > URL_LIMIT_BYTES ? "written in full, it is too long"
                                               : check_query(text);
}

bool url_parse(const char *text, Url *url, Error *error) {
    *url = (Url){0};
    if (strlen(text) > URL_LIMIT_BYTES)
        return REFUSE(error, "a URL is longer than the limit of %d bytes", URL_LIMIT_BYTES);
    const char *problem = take_apart(text, url);
    if (problem)
        error_set(error, ERROR_INPUT, "\"%s\" is not a URL such as http://host:8080: %s", text,
                  problem);
    else if (check_numeric_host(text, url->host, error))
        return true;
    url_free(url);
    return false;
}

void url_add_request(Text *url, const char *base, const char *target) {
    size_t length = strcspn(base, "?");
    text_append(url, base, length - (length > 0 && base[length - 1] == '/'));
    text_add(url, target);
    if (base[length]) {
        text_add(url, strchr(target, '?') ? "&" : "?");
        text_add(url, base + length + 1);
    }
}

void url_keep_query(Text *url, const char *base) {
    char *given = string_slice(url->bytes, url->bytes + strcspn(url->bytes, "#"));
    text_clear(url);
    text_add(url, given);
    for (const char *mark = strchr(base, '?'); mark; mark = strchr(mark + 1, '&')) {
        const char *parameter = mark + 1;
        if (has_parameter(given, parameter, strcspn(parameter, "=&")))
            continue;
        text_add(url, strchr(url->bytes, '?') ? "&" : "?");
        text_append(url, parameter, strcspn(parameter, "&"));
    }
    free(given);
}

bool url_same_origin(const char *a, const char *b) {
    static const CURLUPart PARTS[] = {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT};
    CURLU *left = memory_check(curl_url()), *right = memory_check(curl_url());
    bool same = curl_url_set(left, CURLUPART_URL, a, 0) == CURLUE_OK &&
                curl_url_set(right, CURLUPART_URL, b, 0) == CURLUE_OK;
    for (size_t i = 0; same && i < COUNT_OF(PARTS); i++) {
        char *ours = part_of(left, PARTS[i], CURLU_DEFAULT_PORT),
             *theirs = part_of(right, PARTS[i], CURLU_DEFAULT_PORT);
        same = ours && theirs && strcasecmp(ours, theirs) == 0;
        free(ours);
        free(theirs);
    }
    curl_url_cleanup(left);
    curl_url_cleanup(right);
    return same;
}

void url_free(Url *url) {
    free(url->text);
    free(url->host);
    free(url->path);
    *url = (Url){0};
}
