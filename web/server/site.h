/* The live web page and its API, for any HTTP server to mount. */
#pragma once

#include "base/http/server.h"

typedef struct Site Site;

/* The strings are borrowed until the site is closed. */
typedef struct {
    const char *path; /* of the database */
    bool may_create;  /* an empty database, if there is none */
    bool shows_replies, shows_logs;
    int64_t hosted;   /* the event that this server hosts, or 0 */
    const char *host; /* where the server listens; on loopback, other names for it are refused */
    /* Gives an error's message with the front end's way out, which the site frees. */
    char *(*explain)(const Error *error);
    /* Is called on the site's thread when it loses the database, and with NULL when it has one
     * again. May be NULL. */
    void (*on_availability)(const char *path, const Error *loss);
} SiteOptions;

Site *site_open(const SiteOptions *options, Error *error);
/* An HttpHandler whose context is the Site. It never blocks, and answers every request, so a
 * handler with routes of its own calls it for whatever is left. */
void site_handle(void *context, HttpRequest *request);
/* After the server has stopped. Accepts NULL. */
void site_close(Site *site);
