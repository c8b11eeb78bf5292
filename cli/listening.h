/* Running an HTTP server from the command line, for `bot` and `serve`. */
#pragma once

#include "base/http/server.h"

/* Says where it listens, and returns after SIGINT or SIGTERM. `what` may be NULL. */
void listen_until_stopped(const char *what, const char *host, int port, HttpHandler *handler,
                          void *context, Error *error);
