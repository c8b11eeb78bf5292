/* The live page and its API. */
#pragma once

#include "db/archive.h"
#include "referee/http/server.h"
#include "reports/site/standings_cache.h"

typedef struct {
    Archive archive;
    StandingsCache *standings;
    bool is_private; /* bound to loopback, so only this machine's own names for it are honoured */
} Site;

/* An HttpHandler whose context is a Site. */
void routes_handle(void *context, const HttpRequest *request, HttpResponse *response);
