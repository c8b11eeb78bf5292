/* What came back from an HTTP request, or why nothing did. */
#pragma once

#include "base/clock.h"

#include <stdbool.h>
#include <stddef.h>

enum { REPLY_LIMIT_BYTES = 64 * 1024, REPLY_MAX_REDIRECTS = 3 };

typedef enum {
    DELIVERY_WHOLE,
    DELIVERY_LATE,
    DELIVERY_UNKNOWN_HOST,
    DELIVERY_FORBIDDEN,     /* by the channel's policy, so nothing was sent */
    DELIVERY_REFUSED,       /* the port is closed */
    DELIVERY_NO_CONNECTION, /* for any other reason */
    DELIVERY_UNTRUSTED,     /* its TLS certificate */
    DELIVERY_DROPPED,
    DELIVERY_TOO_LONG,
    DELIVERY_NOT_HTTP,
    DELIVERY_INDENTED, /* its first header line, which HTTP does not allow */
    DELIVERY_REDIRECTED_AWAY,
    DELIVERY_REDIRECTED_TOO_OFTEN,
    /* The rest are faults of this machine, not of the server. */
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

static inline bool reply_is_our_fault(const Reply *reply) {
    return reply->delivery >= DELIVERY_NO_SOCKET;
}

static inline bool reply_had_no_connection(const Reply *reply) {
    return reply->delivery >= DELIVERY_UNKNOWN_HOST && reply->delivery <= DELIVERY_NO_CONNECTION;
}

/* A timeout or a lost connection, which a broken network gives as readily as a broken server. */
static inline bool reply_is_silence(const Reply *reply) {
    Delivery delivery = reply->delivery;
    return reply->status < 400 && (delivery == DELIVERY_LATE || reply_had_no_connection(reply) ||
                                   delivery == DELIVERY_DROPPED);
}
