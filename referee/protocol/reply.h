/* What came back from a bot, and reading it as people write it. */
#pragma once

#include "base/clock.h"
#include "referee/rules/square.h"

#include <stddef.h>

enum { REPLY_LIMIT_BYTES = 64 * 1024, REPLY_MAX_REDIRECTS = 3, VERSION_LIMIT_BYTES = 100 };

typedef enum {
    DELIVERY_WHOLE,
    DELIVERY_LATE,
    DELIVERY_NO_CONNECTION,
    DELIVERY_UNTRUSTED, /* its TLS certificate */
    DELIVERY_DROPPED,
    DELIVERY_TOO_LONG,
    DELIVERY_NOT_HTTP,
    DELIVERY_INDENTED, /* its first header line, which HTTP does not allow */
    DELIVERY_REDIRECTED_AWAY,
    DELIVERY_REDIRECTED_TOO_OFTEN,
    /* The rest are faults of this machine, not of the bot. */
    DELIVERY_NO_SOCKET,  /* no descriptor, buffer or local port was free */
    DELIVERY_NO_CA_FILE, /* the certificates that we trust could not be read */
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
bool reply_is_our_fault(const Reply *reply);
Greeting reply_read_greeting(const char *body, size_t length);
/* NULL if a move was read, or else a sentence on why not. */
const char *reply_read_move(const char *body, size_t length, Point *move);
