/* The line to one server: one request at a time, each bounded in time and size. */
#pragma once

#include "base/http/client.h"
#include "base/http/reply.h"

enum { MAX_CALL_HEADERS = 2 };

/* A GET. Its strings are copied. */
typedef struct {
    const char *target;                    /* path and query, to follow the base URL */
    const char *headers[MAX_CALL_HEADERS]; /* whole lines; may be NULL */
    Micros limit;
    bool may_repeat;    /* so it is sent again if a kept connection turns out to be dead */
    bool looks_up_anew; /* the host's name, unless the connection is kept; or the newest relay */
} Call;

typedef struct Channel Channel;

/* The reply is valid until the channel is next used. */
typedef void ReplyHandler(void *context, const Reply *reply);

Channel *channel_open(HttpClient *client, const char *base_url);
const char *channel_url(const Channel *channel);
/* From now on it connects only where the policy allows. It borrows that; NULL allows all. */
void channel_guard(Channel *channel, const AddressPolicy *policy);
/* From now on it connects only through the tunnel, which it borrows. */
void channel_use_tunnel(Channel *channel, Tunnel *tunnel);
/* Whether to reuse one connection. If not, each request gets a new one. */
void channel_keep_alive(Channel *channel, bool keep);
/* The handler is called once, from the event loop. */
void channel_send(Channel *channel, const Call *call, ReplyHandler *handler, void *context);
/*
 * A request that was late, or whose reply is no longer wanted, stays open, since the server is
 * still working on it. This calls the handler when it ends, or with a late reply after `patience`.
 * False if no request is open.
 */
bool channel_await_end(Channel *channel, Micros patience, ReplyHandler *handler, void *context);
bool channel_is_idle(const Channel *channel);
/* Drops any open request, without a call to its handler, and any kept connection. */
void channel_hang_up(Channel *channel);
void channel_close(Channel *channel);
