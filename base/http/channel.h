/* The line to one bot: one request at a time, each sent at most once and bounded in time and size.
 */
#pragma once

#include "base/http/client.h"
#include "referee/protocol/reply.h"
#include "referee/protocol/request.h"

typedef struct Channel Channel;

/* The reply is valid until the channel is next used. */
typedef void ReplyHandler(void *context, const Reply *reply);

Channel *channel_open(HttpClient *client, const char *base_url, int timeout_ms);
const char *channel_url(const Channel *channel);
/* Whether to reuse one connection. If not, each request gets a new one. */
void channel_keep_alive(Channel *channel, bool keep);
/* The handler is called once, from the event loop. */
void channel_send(Channel *channel, const Request *request, ReplyHandler *handler, void *context);
/*
 * A request that was late, or whose reply is no longer wanted, stays open, since the bot is still
 * working on it. This calls the handler when it ends, or with a late reply after `patience`.
 * False if no request is open.
 */
bool channel_await_end(Channel *channel, Micros patience, ReplyHandler *handler, void *context);
bool channel_is_idle(const Channel *channel);
/* Drops any open request, without a call to its handler, and any kept connection. */
void channel_hang_up(Channel *channel);
void channel_close(Channel *channel);
