/* What came back from a bot, and reading it as people write it. */
#pragma once

#include "referee/base/clock.h"
#include "referee/rules/square.h"

#include <stddef.h>

enum { REPLY_LIMIT_BYTES = 64 * 1024, REPLY_MAX_REDIRECTS = 3, VERSION_LIMIT_BYTES = 100 };

typedef enum {
    DELIVERY_WHOLE,
    DELIVERY_LATE,
    DELIVERY_NO_CONNECTION,
    DELIVERY_DROPPED,
    DELIVERY_TOO_LONG,
    DELIVERY_NOT_HTTP,
    DELIVERY_REDIRECTED_AWAY,
    DELIVERY_REDIRECTED_TOO_OFTEN,
    DELIVERY_OUR_FAULT, /* no descriptors, ports or buffers on this machine */
} Delivery;

typedef struct {
    Delivery delivery;
    int status;       /* 0 if none came */
    const char *body; /* as much as came; borrowed */
    size_t length;
    Micros waited;
} Reply;

/* The answer to /ping or /start. */
typedef struct {
    bool ok;
    bool keepalive;
    char version[VERSION_LIMIT_BYTES + 1]; /* printable; "" if none was given */
} Greeting;

/* A timeout or a lost connection, which a broken network gives as readily as a broken bot. */
bool reply_is_silence(const Reply *reply);
Greeting reply_read_greeting(const char *body, size_t length);
/* NULL if a move was read, or else a sentence on why not. */
const char *reply_read_move(const char *body, size_t length, Point *move);
