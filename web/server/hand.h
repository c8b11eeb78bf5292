/* The routes of a person who plays by hand in a hosted event. */
#pragma once

#include "web/server/exchange.h"

/* Against the exchange's team's bot, or else a shipped one. */
HttpResponse *hand_begin(Exchange *exchange);
HttpResponse *hand_begun(Exchange *exchange);

/* These three are about the game whose key came with the request. */
HttpResponse *hand_look(Exchange *exchange);
HttpResponse *hand_move(Exchange *exchange);
HttpResponse *hand_leave(Exchange *exchange);
/* The answer to them. */
HttpResponse *hand_show(Exchange *exchange);
