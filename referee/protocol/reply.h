/* Reading a bot's replies as people write them. */
#pragma once

#include "base/http/reply.h"
#include "referee/rules/square.h"

enum { VERSION_LIMIT_BYTES = 100, INFO_LIMIT_BYTES = 1024 };

/* The answer to /ping or /start. */
typedef struct {
    bool ok;
    bool keepalive;
    bool positions;                        /* it can start in mid-game */
    char version[VERSION_LIMIT_BYTES + 1]; /* printable; "" if none was given */
} Greeting;

Greeting reply_read_greeting(const char *body, size_t length);
/* NULL if a move was read, or else a sentence on why not. */
const char *reply_read_move(const char *body, size_t length, Point *move);
/* The `info` of an answer to /play as compact JSON, or NULL. One that cannot be kept gives way to
 * an object that says why. Caller frees. */
char *reply_read_info(const char *body, size_t length);
