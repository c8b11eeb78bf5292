/* The routes of the relay, through which a bot plays that the referee cannot reach. */
#pragma once

#include "web/server/exchange.h"

/* The program, for a team to download. */
HttpResponse *relay_get_file(Exchange *exchange);
/* Turns the request's connection into a link of the team's tunnel. */
HttpResponse *relay_link(Exchange *exchange);
