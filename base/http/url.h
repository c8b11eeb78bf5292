/* Bots' base URLs. */
#pragma once

#include "base/error.h"

enum { URL_LIMIT_BYTES = 2000, DEFAULT_BOT_PORT = 8080 };

/* Release with url_free(). */
typedef struct {
    char *text; /* complete, with no slash at the end */
    char *host; /* lower case; an IPv6 address keeps its brackets */
    char *path; /* "" or "/a/b" */
    int port;
} Url;

/* Without a scheme, host:port means http and a bare host means port 8080. */
bool url_parse(const char *text, Url *url, Error *error);
/* Do two complete URLs share scheme, host and port? */
bool url_same_origin(const char *a, const char *b);
void url_free(Url *url);
