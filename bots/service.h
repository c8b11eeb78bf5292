/* A bot's side of the protocol. A request that is refused changes nothing. */
#pragma once

#include "base/http/server.h"
#include "bots/bot.h"

#include <stdio.h>

/* Zero it and set `bot`. */
typedef struct {
    Bot *bot;
    FILE *log; /* may be NULL */
    enum { AWAITING_START, AWAITING_FIRST_PLAY, PLAYING } phase;
    Position position; /* with the opponent to move */
} Service;

/* An HttpHandler whose context is a Service. */
void service_handle(void *context, HttpRequest *request);
