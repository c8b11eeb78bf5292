/* The live page and its API. */
#pragma once

#include "base/http/server.h"
#include "web/server/site.h"

/* An HttpHandler whose context is a Site. */
void routes_handle(void *context, const HttpRequest *request, HttpResponse *response);
