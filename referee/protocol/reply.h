/* Reading a bot's replies as people write them. */
#pragma once

#include "base/http/reply.h"
#include "referee/rules/square.h"

enum { VERSION_LIMIT_BYTES = 100 };

/* The answer to /ping or /start. */
typedef struct {
    bool ok;
    bool keepalive;
    char version[VERSION_LIMIT_BYTES + 1]; /* printable; "" if none was given */
} Greeting;

Greeting reply_read_greeting(const char *body, size_t length);
/* NULL if a move was read, or else a sentence on why not. */
const char *reply_read_move(const char *body, size_t length, Point *move);
