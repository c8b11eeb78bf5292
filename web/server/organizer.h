/* The routes of the organizer of a hosted event. */
#pragma once

#include "web/server/exchange.h"

HttpResponse *organizer_get(Exchange *exchange);
HttpResponse *organizer_get_game(Exchange *exchange);
HttpResponse *organizer_rule(Exchange *exchange);
HttpResponse *organizer_ruled(Exchange *exchange);
