/* The routes of a hosted event that need no token: the guide, the starters, and joining. */
#pragma once

#include "web/server/exchange.h"

HttpResponse *newcomer_get_guide(Exchange *exchange);
HttpResponse *newcomer_get_starter(Exchange *exchange);
HttpResponse *newcomer_invite(Exchange *exchange);
HttpResponse *newcomer_join(Exchange *exchange);
HttpResponse *newcomer_joined(Exchange *exchange);

/* A link into the page at `base`, such as BASE#/join?code=CODE. The parameters are keys and values
 * in turn, up to a NULL. Caller frees. */
char *newcomer_link(const char *base, const char *view, const char *const *parameters);
