#include "base/http/channel.h"

#include "base/http/exchange.h"
#include "base/http/url.h"
#include "base/memory.h"

#include <poll.h>
#include <stdio.h>

/* Servers close idle connections after two seconds or more; a request must not cross that close. */
#define MAX_IDLE SECONDS(1)

struct Channel {
    Exchange exchange; /* first, so that a Transfer pointer is a Channel pointer */
    bool keeps_alive;
    CURLSH *caches;
    curl_socket_t kept_socket;
    Micros idle_since;
    struct curl_slist *headers;
    Text url;
    ReplyHandler *handler;
    void *context;
};

static void begin_hop(Channel *channel) {
    exchange_prepare_hop(&channel->exchange);
    Transfer *transfer = &channel->exchange.transfer;
    curl_easy_setopt(transfer->easy, CURLOPT_SHARE, channel->caches);
    curl_easy_setopt(transfer->easy, CURLOPT_URL, text_string(&channel->url));
    curl_easy_setopt(transfer->easy, CURLOPT_HTTPHEADER, channel->headers);
    curl_easy_setopt(transfer->easy, CURLOPT_FORBID_REUSE, channel->keeps_alive ? 0L : 1L);
    transfer->socket = channel->kept_socket;
    http_client_add(channel->exchange.client, transfer);
}

static void ignore_reply(void *context, const Reply *reply) {
    (void)context, (void)reply;
}

static void deliver(Channel *channel, Delivery delivery) {
    Reply reply = exchange_reply(&channel->exchange, delivery);
    ReplyHandler *handler = channel->handler;
    channel->handler = ignore_reply;
    handler(channel->context, &reply);
}

static void on_done(Transfer *transfer, CURLcode code) {
    Channel *channel = (Channel *)transfer;
    Delivery delivery = exchange_end_hop(&channel->exchange, code);
    char *location = NULL;
    if (delivery == DELIVERY_WHOLE)
        curl_easy_getinfo(transfer->easy, CURLINFO_REDIRECT_URL, &location);
    if (channel->keeps_alive) {
        channel->kept_socket = transfer->socket;
        channel->idle_since = clock_steady();
    }
    if (!location) {
        deliver(channel, delivery);
    } else if (!url_same_origin(channel->exchange.base_url, location)) {
        deliver(channel, DELIVERY_REDIRECTED_AWAY);
    } else if (++channel->exchange.redirects > REPLY_MAX_REDIRECTS) {
        deliver(channel, DELIVERY_REDIRECTED_TOO_OFTEN);
    } else {
        text_clear(&channel->url);
        text_add(&channel->url, location);
        begin_hop(channel);
    }
}

static void on_overdue(Transfer *transfer) {
    Channel *channel = (Channel *)transfer;
    if (!exchange_has_reached_bot(&channel->exchange))
        http_client_remove(channel->exchange.client, transfer); /* the bot has not heard of it */
    transfer->deadline = INT64_MAX;
    deliver(channel, DELIVERY_LATE);
}

/*
 * Each bot has its own connection pool, so that freeing it closes just that bot's connection, and
 * its own name cache, because libcurl walks the whole of that cache on every request. TLS sessions
 * are kept beside them, so that only a game's first connection takes a full handshake.
 */
static void renew_caches(Channel *channel) {
    if (channel->exchange.transfer.easy)
        curl_easy_setopt(channel->exchange.transfer.easy, CURLOPT_SHARE, NULL);
    curl_share_cleanup(channel->caches);
    channel->caches = memory_check(curl_share_init());
    curl_share_setopt(channel->caches, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
    curl_share_setopt(channel->caches, CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
    curl_share_setopt(channel->caches, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
    channel->kept_socket = CURL_SOCKET_BAD;
}

Channel *channel_open(HttpClient *client, const char *base_url, int timeout_ms) {
    Channel *channel = NEW(Channel);
    channel->exchange = (Exchange){
        .transfer = {.on_done = on_done, .on_overdue = on_overdue},
        .client = client,
        .base_url = string_copy(base_url),
        .limit = MILLISECONDS(timeout_ms),
    };
    renew_caches(channel);
    return channel;
}

const char *channel_url(const Channel *channel) {
    return channel->exchange.base_url;
}

void channel_keep_alive(Channel *channel, bool keep) {
    if (channel->keeps_alive && !keep)
        renew_caches(channel);
    channel->keeps_alive = keep;
}

/* Bytes that nobody asked for would be taken as the next answer. */
static bool kept_connection_is_suspect(const Channel *channel) {
    return channel->kept_socket != CURL_SOCKET_BAD &&
           (clock_steady() - channel->idle_since > MAX_IDLE ||
            poll(&(struct pollfd){.fd = channel->kept_socket, .events = POLLIN}, 1, 0) != 0);
}

static void add_header(Channel *channel, const char *name, long value) {
    char line[64];
    snprintf(line, sizeof line, "%s: %ld", name, value);
    channel->headers = memory_check(curl_slist_append(channel->headers, line));
}

static void list_headers(Channel *channel, const Request *request) {
    curl_slist_free_all(channel->headers);
    /* Whoever closes first holds a port for a minute, so ask the bot to. */
    channel->headers = channel->keeps_alive ? NULL : curl_slist_append(NULL, "Connection: close");
    add_header(channel, HEADER_TIMEOUT, channel->exchange.limit / MILLISECONDS(1));
    if (request->kind == REQUEST_START)
        add_header(channel, HEADER_SEED, request->seed);
}

void channel_send(Channel *channel, const Request *request, ReplyHandler *handler, void *context) {
    /* A name is looked up again for each game, since its address may have gone to another bot. */
    if ((request->kind == REQUEST_PING && !channel->keeps_alive) ||
        kept_connection_is_suspect(channel))
        renew_caches(channel);
    /* One /play has the same headers as the last: keep-alive changes only at a /ping. */
    if (request->kind != REQUEST_PLAY || channel->exchange.kind != REQUEST_PLAY)
        list_headers(channel, request);
    text_clear(&channel->url);
    text_add(&channel->url, channel->exchange.base_url);
    text_add(&channel->url, request->target);
    channel->handler = handler;
    channel->context = context;
    exchange_begin(&channel->exchange, request->kind);
    begin_hop(channel);
}

bool channel_await_end(Channel *channel, Micros patience, ReplyHandler *handler, void *context) {
    channel->exchange.transfer.deadline = http_client_clock(channel->exchange.client) + patience;
    channel->handler = handler;
    channel->context = context;
    return channel->exchange.transfer.running;
}

bool channel_is_idle(const Channel *channel) {
    return !channel->exchange.transfer.running;
}

void channel_hang_up(Channel *channel) {
    http_client_remove(channel->exchange.client, &channel->exchange.transfer);
    channel_keep_alive(channel, false);
}

void channel_close(Channel *channel) {
    if (!channel)
        return;
    channel_hang_up(channel);
    curl_easy_cleanup(channel->exchange.transfer.easy);
    curl_share_cleanup(channel->caches);
    curl_slist_free_all(channel->headers);
    text_free(&channel->url);
    text_free(&channel->exchange.body);
    free(channel->exchange.base_url);
    free(channel);
}
