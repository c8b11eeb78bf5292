/* The live page and its API. */
#pragma once

#include "referee/http/server.h"
#include "reports/site/site.h"

/* An HttpHandler whose context is a Site. */
void routes_handle(void *context, const HttpRequest *request, HttpResponse *response);
