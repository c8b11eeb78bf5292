/* Bots' base URLs. */
#pragma once

#include "base/error.h"

enum { URL_LIMIT_BYTES = 2000, DEFAULT_BOT_PORT = 8080 };

/* Release with url_free(). */
typedef struct {
    char *text; /* complete, with no slash at the end of its path, except in http://host/?query */
    char *host; /* lower case; an IPv6 address keeps its brackets */
    char *path; /* "" or "/a/b" */
    int port;
} Url;

/* Without a scheme, host:port means http and a bare host means port 8080. */
bool url_parse(const char *text, Url *url, Error *error);
/* Adds the URL of a request: the base's path and then the target's, the target's query and then the
 * base's. `base` is the text of a Url, and `target` is such as "/play?m=1". */
void url_add_request(Text *url, const char *base, const char *target);
/* Adds to a URL those parameters of the base's query whose names it lacks. It drops any fragment.
 */
void url_keep_query(Text *url, const char *base);
/* Do two complete URLs share scheme, host and port? */
bool url_same_origin(const char *a, const char *b);
void url_free(Url *url);
