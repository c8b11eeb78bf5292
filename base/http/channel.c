/*
 * A call is one or more hops, since we follow redirects ourselves, and each hop is one libcurl
 * transfer. libcurl's callbacks count the reply's bytes and note when they came. When the transfer
 * ends, or its deadline passes, what they saw is turned into a Delivery.
 *
 * libcurl's own limits are not used. Its timeout charges our stalls to the server, and its size
 * limit misses bodies of undeclared length, headers and trailers.
 */
#include "base/http/channel.h"

#include "base/http/url.h"
#include "base/memory.h"
#include "base/platform.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

/* Servers close idle connections after two seconds or more; a request must not cross that close. */
#define MAX_IDLE SECONDS(1)
/* CURLE_TOO_LARGE, which libcurl has from 8.6 on. */
#define CURLE_HEADER_TOO_LARGE ((CURLcode)100)

typedef struct {
    size_t bytes;                /* as libcurl hands them over, without the framing of chunks */
    size_t raw_bytes;            /* as they came, once the reply is known to be chunked */
    int64_t socket_bytes_before; /* what the kernel had counted by then */
    long errno_on_connecting;    /* left by another of the host's addresses, tried first */
    bool connected, head_complete, too_long;
    bool follows_status_line; /* the next header line is a reply's first */
    bool is_indented;         /* that first line began with white space */
} Hop;

struct Channel {
    Transfer transfer; /* first, so that a Transfer pointer is a Channel pointer */
    HttpClient *client;
    char *base_url;
    /* The connection: */
    bool keeps_alive;
    CURLSH *caches;
    curl_socket_t kept_socket;
    Micros idle_since;
    /* The call: */
    Text url, body;
    struct curl_slist *headers;
    Micros limit;
    bool may_repeat;
    int redirects;
    Hop hop;
    Micros sent_at, stalled_before; /* the client's clock and stall count when it went out */
    Micros waited;                  /* until the latest bytes came */
    ReplyHandler *handler;
    void *context;
};

/* Timing. */

static bool has_reached_server(const Channel *channel) {
    return channel->hop.connected || channel->redirects > 0;
}

/* The TCP socket on which the reply arrives. */
static int wire_of(const Channel *channel) {
    const Transfer *transfer = &channel->transfer;
    return transfer->tunnel ? tunnel_link_socket(transfer->tunnel) : transfer->socket;
}

static void start_clock(Channel *channel) {
    channel->sent_at = http_client_clock(channel->client);
    channel->stalled_before = http_client_stalled(channel->client);
    channel->transfer.deadline = channel->sent_at + channel->limit;
}

/* If we read late, the kernel knows when the bytes really came. A reply is late only if it is so by
 * that time and by our own clock, which leaves out our stalls. */
static void note_arrival(Channel *channel) {
    Micros waited = http_client_clock(channel->client) - channel->sent_at, age;
    Micros stalled = http_client_stalled(channel->client) - channel->stalled_before;
    bool is_in_doubt = stalled > 0 || waited > channel->limit;
    if (is_in_doubt && platform_time_since_data(wire_of(channel), &age)) {
        Micros really = GREATER(waited + stalled - age, 0);
        waited = really <= channel->limit ? really : LESSER(really, waited);
    }
    channel->waited = waited;
}

/* libcurl's callbacks. */

static long info_of(const Channel *channel, CURLINFO which) {
    long value = 0;
    curl_easy_getinfo(channel->transfer.easy, which, &value);
    return value;
}

static bool count_bytes(Hop *hop, size_t length) {
    hop->bytes += length;
    hop->too_long = GREATER(hop->bytes, hop->raw_bytes) > REPLY_LIMIT_BYTES;
    return !hop->too_long;
}

static int on_raw(CURL *easy, curl_infotype type, char *bytes, size_t length, void *context) {
    (void)easy;
    Channel *channel = context;
    const HttpTrace *trace = http_client_trace(channel->client);
    if (type == CURLINFO_DATA_IN)
        channel->hop.raw_bytes += length;
    if (trace->show &&
        (type == CURLINFO_HEADER_OUT || type == CURLINFO_HEADER_IN || type == CURLINFO_DATA_IN))
        trace->show(trace->context, channel->base_url, type == CURLINFO_HEADER_OUT, bytes, length);
    return 0;
}

static void watch_raw(Channel *channel) {
    curl_easy_setopt(channel->transfer.easy, CURLOPT_DEBUGFUNCTION, on_raw);
    curl_easy_setopt(channel->transfer.easy, CURLOPT_DEBUGDATA, channel);
    curl_easy_setopt(channel->transfer.easy, CURLOPT_VERBOSE, 1L);
}

static int on_progress(void *context, curl_off_t to_receive, curl_off_t received,
                       curl_off_t to_send, curl_off_t sent) {
    (void)to_receive, (void)received, (void)to_send, (void)sent;
    Channel *channel = context;
    int64_t received_since =
        platform_bytes_received(wire_of(channel)) - channel->hop.socket_bytes_before;
    /* libcurl 8.5 keeps the framing even from its debug callback, but the kernel counts it. Halving
     * leaves room for TLS. */
    if (received_since / 2 > REPLY_LIMIT_BYTES)
        channel->hop.raw_bytes = REPLY_LIMIT_BYTES + 1;
    return !count_bytes(&channel->hop, 0);
}

/* libcurl skips a chunk's extension without a call to us, so an endless one would keep it reading
 * for good. Only its debug callback sees those bytes, and only its progress callback can stop it.
 */
static void limit_chunk_framing(Channel *channel) {
    channel->hop.socket_bytes_before = platform_bytes_received(wire_of(channel));
    watch_raw(channel);
    curl_easy_setopt(channel->transfer.easy, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(channel->transfer.easy, CURLOPT_XFERINFODATA, channel);
    curl_easy_setopt(channel->transfer.easy, CURLOPT_NOPROGRESS, 0L);
}

static bool line_starts_with(const char *line, size_t length, const char *prefix) {
    return length >= strlen(prefix) && strncasecmp(line, prefix, strlen(prefix)) == 0;
}

/* Sees status lines and trailers too. */
static size_t on_header(char *line, size_t size, size_t length, void *context) {
    (void)size;
    Channel *channel = context;
    Hop *hop = &channel->hop;
    /* HTTP forbids it. Some versions of libcurl allow it, and a verdict must not depend on that. */
    hop->is_indented = hop->follows_status_line && (*line == ' ' || *line == '\t');
    if (hop->is_indented)
        return 0;
    hop->follows_status_line = line_starts_with(line, length, "HTTP/");
    if (line_starts_with(line, length, "Transfer-Encoding:"))
        limit_chunk_framing(channel);
    if (!hop->head_complete)
        hop->raw_bytes += length;
    bool is_blank = length > 0 && (*line == '\r' || *line == '\n');
    if (is_blank && info_of(channel, CURLINFO_RESPONSE_CODE) >= 200) {
        hop->head_complete = true;
        note_arrival(channel);
    }
    return count_bytes(hop, length) ? length : 0;
}

static size_t on_body(char *bytes, size_t size, size_t length, void *context) {
    (void)size;
    Channel *channel = context;
    note_arrival(channel);
    text_append(&channel->body, bytes, length);
    return count_bytes(&channel->hop, length) ? length : 0;
}

/* Fires a second time when libcurl, finding a kept connection dead, means to send again. */
static int on_connected(void *context, char *peer, char *local, int peer_port, int local_port) {
    (void)peer, (void)local, (void)peer_port, (void)local_port;
    Channel *channel = context;
    if (channel->hop.connected && !channel->may_repeat)
        return CURL_PREREQFUNC_ABORT;
    if (channel->transfer.tunnel && !tunnel_accept(channel->transfer.tunnel)) {
        channel->transfer.was_short = true;
        channel->hop.connected = false;
        return CURL_PREREQFUNC_ABORT;
    }
    /* Our name look-up and connecting are not the server's thinking time. */
    if (!has_reached_server(channel))
        start_clock(channel);
    channel->hop.connected = true;
    channel->hop.errno_on_connecting = info_of(channel, CURLINFO_OS_ERRNO);
    return CURL_PREREQFUNC_OK;
}

/* What became of a hop. */

/* A name look-up takes descriptors too, and libcurl does not say when that was why it failed. */
static bool has_spare_descriptors(void) {
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    close(ends[0]);
    close(ends[1]);
    return true;
}

static Delivery classify_unconnected(const Channel *channel, CURLcode code) {
    if (code == CURLE_PEER_FAILED_VERIFICATION)
        return DELIVERY_UNTRUSTED;
    if (channel->transfer.was_short || !has_spare_descriptors())
        return DELIVERY_NO_SOCKET;
    if (code == CURLE_SSL_CACERT_BADFILE)
        return DELIVERY_NO_CA_FILE;
    if (code == CURLE_COULDNT_RESOLVE_HOST)
        return DELIVERY_UNKNOWN_HOST;
    if (channel->transfer.was_forbidden && !channel->transfer.was_allowed)
        return DELIVERY_FORBIDDEN;
    return info_of(channel, CURLINFO_OS_ERRNO) == ECONNREFUSED ? DELIVERY_REFUSED
                                                               : DELIVERY_NO_CONNECTION;
}

static Delivery classify(const Channel *channel, CURLcode code) {
    const Hop *hop = &channel->hop;
    if (code == CURLE_OK)
        return hop->head_complete ? DELIVERY_WHOLE : DELIVERY_DROPPED;
    if (channel->transfer.tunnel && tunnel_was_refused(channel->transfer.tunnel))
        return DELIVERY_REFUSED;
    bool failed_to_reconnect =
        channel->may_repeat && channel->transfer.was_short && code == CURLE_COULDNT_CONNECT;
    if (!hop->connected || failed_to_reconnect)
        return classify_unconnected(channel, code);
    /* Before 8.1, libcurl refuses an indented line itself, without a call to us. */
    if (hop->is_indented || (hop->follows_status_line && code == CURLE_BAD_FUNCTION_ARGUMENT))
        return DELIVERY_INDENTED;
    /* One endless header line never reaches our callback: libcurl gives up on it first. */
    if (hop->too_long || code == CURLE_OUT_OF_MEMORY || code == CURLE_HEADER_TOO_LARGE)
        return DELIVERY_TOO_LONG;
    bool socket_failed = info_of(channel, CURLINFO_OS_ERRNO) != hop->errno_on_connecting;
    switch (code) {
    case CURLE_RECV_ERROR: /* also its word for a malformed chunk */
        return socket_failed || !hop->head_complete ? DELIVERY_DROPPED : DELIVERY_NOT_HTTP;
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_SEND_ERROR:
    case CURLE_COULDNT_CONNECT:
    case CURLE_ABORTED_BY_CALLBACK:
        return DELIVERY_DROPPED;
    default:
        return DELIVERY_NOT_HTTP;
    }
}

/* From hop to hop. */

static void begin_hop(Channel *channel) {
    http_client_prepare(channel->client, &channel->transfer);
    CURL *easy = channel->transfer.easy;
    curl_easy_setopt(easy, CURLOPT_SHARE, channel->caches);
    curl_easy_setopt(easy, CURLOPT_URL, text_string(&channel->url));
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, channel->headers);
    curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, channel->keeps_alive ? 0L : 1L);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, channel);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, channel);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, channel);
    if (http_client_trace(channel->client)->show)
        watch_raw(channel);
    channel->hop = (Hop){0};
    text_clear(&channel->body);
    channel->transfer.socket = channel->kept_socket;
    http_client_add(channel->client, &channel->transfer);
}

static void deliver(Channel *channel, Delivery delivery) {
    if (delivery != DELIVERY_WHOLE)
        channel->waited = http_client_clock(channel->client) - channel->sent_at;
    else if (channel->waited > channel->limit)
        delivery = DELIVERY_LATE;
    Reply reply = {delivery, (int)info_of(channel, CURLINFO_RESPONSE_CODE),
                   text_string(&channel->body), channel->body.length, channel->waited};
    /* A late request is delivered at its deadline, and ends some time after. */
    ReplyHandler *handler = channel->handler;
    channel->handler = NULL;
    if (handler)
        handler(channel->context, &reply);
}

static void on_done(Transfer *transfer, CURLcode code) {
    Channel *channel = (Channel *)transfer;
    Delivery delivery = classify(channel, code);
    char *location = NULL;
    if (delivery == DELIVERY_WHOLE)
        curl_easy_getinfo(transfer->easy, CURLINFO_REDIRECT_URL, &location);
    if (channel->keeps_alive) {
        channel->kept_socket = transfer->socket;
        channel->idle_since = clock_steady();
    }
    if (!location) {
        deliver(channel, delivery);
    } else if (!url_same_origin(channel->base_url, location)) {
        deliver(channel, DELIVERY_REDIRECTED_AWAY);
    } else if (++channel->redirects > REPLY_MAX_REDIRECTS) {
        deliver(channel, DELIVERY_REDIRECTED_TOO_OFTEN);
    } else {
        text_clear(&channel->url);
        text_add(&channel->url, location);
        url_keep_query(&channel->url, channel->base_url);
        begin_hop(channel);
    }
}

static void on_overdue(Transfer *transfer) {
    Channel *channel = (Channel *)transfer;
    if (!has_reached_server(channel) || transfer->is_held)
        http_client_remove(channel->client, transfer);
    transfer->deadline = INT64_MAX;
    deliver(channel, transfer->is_held ? DELIVERY_NO_CONNECTION : DELIVERY_LATE);
}

/* The connection. */

/*
 * Each channel has its own connection pool, so that freeing it closes just that connection, and
 * its own name cache, because libcurl walks the whole of that cache on every request. TLS sessions
 * are kept beside them, which spares most connections the full handshake.
 */
static void renew_caches(Channel *channel) {
    if (channel->transfer.easy)
        curl_easy_setopt(channel->transfer.easy, CURLOPT_SHARE, NULL);
    curl_share_cleanup(channel->caches);
    channel->caches = memory_check(curl_share_init());
    curl_share_setopt(channel->caches, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
    curl_share_setopt(channel->caches, CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
    curl_share_setopt(channel->caches, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
    channel->kept_socket = CURL_SOCKET_BAD;
}

/* Bytes that nobody asked for would be taken as the next answer. The rest is measured in real time,
 * since the server's idle timer does not stop when we stall. */
static bool kept_connection_is_suspect(const Channel *channel) {
    if (channel->kept_socket == CURL_SOCKET_BAD)
        return false;
    return clock_steady() - channel->idle_since > MAX_IDLE ||
           poll(&(struct pollfd){.fd = channel->kept_socket, .events = POLLIN}, 1, 0) != 0;
}

static void list_headers(Channel *channel, const Call *call) {
    curl_slist_free_all(channel->headers);
    /* Whoever closes first holds a port for a minute, so ask the server to. */
    channel->headers = channel->keeps_alive ? NULL : curl_slist_append(NULL, "Connection: close");
    for (int i = 0; i < MAX_CALL_HEADERS && call->headers[i]; i++)
        channel->headers = memory_check(curl_slist_append(channel->headers, call->headers[i]));
}

Channel *channel_open(HttpClient *client, const char *base_url) {
    Channel *channel = NEW(Channel);
    *channel = (Channel){.transfer = {.on_done = on_done, .on_overdue = on_overdue},
                         .client = client,
                         .base_url = string_copy(base_url)};
    renew_caches(channel);
    return channel;
}

const char *channel_url(const Channel *channel) {
    return channel->base_url;
}

void channel_guard(Channel *channel, const AddressPolicy *policy) {
    channel->transfer.policy = policy;
}

void channel_use_tunnel(Channel *channel, Tunnel *tunnel) {
    channel->transfer.tunnel = tunnel;
}

void channel_keep_alive(Channel *channel, bool keep) {
    if (channel->keeps_alive && !keep)
        renew_caches(channel);
    channel->keeps_alive = keep;
}

void channel_send(Channel *channel, const Call *call, ReplyHandler *handler, void *context) {
    assert(channel_is_idle(channel));
    if (channel->transfer.tunnel)
        tunnel_catch_up(channel->transfer.tunnel);
    if (channel->transfer.tunnel && call->looks_up_anew)
        tunnel_hand_over(channel->transfer.tunnel);
    if ((call->looks_up_anew && !channel->keeps_alive) || kept_connection_is_suspect(channel))
        renew_caches(channel);
    list_headers(channel, call);
    text_clear(&channel->url);
    url_add_request(&channel->url, channel->base_url, call->target);
    channel->limit = call->limit;
    channel->may_repeat = call->may_repeat;
    channel->redirects = 0;
    channel->handler = handler;
    channel->context = context;
    start_clock(channel);
    begin_hop(channel);
}

bool channel_await_end(Channel *channel, Micros patience, ReplyHandler *handler, void *context) {
    channel->transfer.deadline = http_client_clock(channel->client) + patience;
    channel->handler = handler;
    channel->context = context;
    return channel->transfer.running;
}

bool channel_is_idle(const Channel *channel) {
    return !channel->transfer.running;
}

void channel_hang_up(Channel *channel) {
    http_client_remove(channel->client, &channel->transfer);
    channel_keep_alive(channel, false);
}

void channel_close(Channel *channel) {
    if (!channel)
        return;
    http_client_remove(channel->client, &channel->transfer);
    curl_easy_cleanup(channel->transfer.easy);
    curl_share_cleanup(channel->caches);
    curl_slist_free_all(channel->headers);
    text_free(&channel->url);
    text_free(&channel->body);
    free(channel->base_url);
    free(channel);
}
