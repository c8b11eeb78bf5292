#include "referee/http/channel.h"

#include "referee/base/memory.h"
#include "referee/base/platform.h"
#include "referee/base/text.h"
#include "referee/http/url.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

/* Servers close idle connections after two seconds or more; a request must not cross that close. */
#define MAX_IDLE SECONDS(1)
/* CURLE_TOO_LARGE, which libcurl has from 8.6 on. */
#define CURLE_HEADER_TOO_LARGE ((CURLcode)100)

/* One request and its reply. A redirect starts another. */
typedef struct {
    size_t bytes;                /* as libcurl hands them over, without the framing of chunks */
    size_t raw_bytes;            /* as they came, once the reply is known to be chunked */
    int64_t socket_bytes_before; /* what the kernel had counted by then */
    bool connected, head_complete;
    bool too_long, out_of_sockets;
    bool was_retried, was_chunked;
    bool went_plainly; /* it ended well, and was neither of those, so its options can serve again */
} Hop;

struct Channel {
    Transfer transfer; /* first, so that a Transfer pointer is a Channel pointer */
    HttpClient *client;
    char *base_url;
    int timeout_ms;
    bool has_connected;
    bool keeps_alive;
    CURLSH *caches;
    curl_socket_t kept_socket;
    Micros idle_since;
    struct curl_slist *headers;
    Text url, body;
    RequestKind kind;
    Hop hop;
    int redirects;
    Micros sent_at, stalled_before; /* the client's clock and stall count when it went out */
    Micros waited;                  /* until the latest bytes came */
    ReplyHandler *handler;
    void *context;
};

static Micros limit(const Channel *channel) {
    return MILLISECONDS(channel->timeout_ms);
}

static void start_clock(Channel *channel) {
    channel->sent_at = http_client_clock(channel->client);
    channel->stalled_before = http_client_stalled(channel->client);
    channel->transfer.deadline = channel->sent_at + limit(channel);
}

/* When we read late, the kernel knows when the bytes really came. The doubt goes to the bot. */
static void note_arrival(Channel *channel) {
    Micros waited = http_client_clock(channel->client) - channel->sent_at, age;
    Micros stalled = http_client_stalled(channel->client) - channel->stalled_before;
    if ((stalled > 0 || waited > limit(channel)) &&
        platform_time_since_data(channel->transfer.socket, &age)) {
        Micros really = GREATER(waited + stalled - age, 0);
        waited = really <= limit(channel) ? really : LESSER(really, waited);
    }
    channel->waited = waited;
}

static bool count_bytes(Channel *channel, size_t length) {
    channel->hop.bytes += length;
    channel->hop.too_long = GREATER(channel->hop.bytes, channel->hop.raw_bytes) > REPLY_LIMIT_BYTES;
    return !channel->hop.too_long;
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
        platform_bytes_received(channel->transfer.socket) - channel->hop.socket_bytes_before;
    /* libcurl 8.5 keeps the framing even from its debug callback, but the kernel counts it. Halving
     * leaves room for TLS. */
    if (received_since / 2 > REPLY_LIMIT_BYTES)
        channel->hop.raw_bytes = REPLY_LIMIT_BYTES + 1;
    return !count_bytes(channel, 0);
}

/* libcurl skips a chunk's extension without a call to us, so an endless one would keep it reading
 * for good. Only its debug callback sees those bytes, and only its progress callback can stop them.
 */
static void limit_chunk_framing(Channel *channel) {
    channel->hop.was_chunked = true;
    channel->hop.socket_bytes_before = platform_bytes_received(channel->transfer.socket);
    watch_raw(channel);
    curl_easy_setopt(channel->transfer.easy, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(channel->transfer.easy, CURLOPT_XFERINFODATA, channel);
    curl_easy_setopt(channel->transfer.easy, CURLOPT_NOPROGRESS, 0L);
}

static int status_of(const Channel *channel) {
    long status = 0;
    curl_easy_getinfo(channel->transfer.easy, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

/* Sees trailers too. */
static size_t on_header(char *line, size_t size, size_t length, void *context) {
    (void)size;
    Channel *channel = context;
    static const char ENCODING[] = "Transfer-Encoding:";
    if (length >= strlen(ENCODING) && strncasecmp(line, ENCODING, strlen(ENCODING)) == 0)
        limit_chunk_framing(channel);
    if (!channel->hop.head_complete)
        channel->hop.raw_bytes += length;
    if (length > 0 && (*line == '\r' || *line == '\n') && status_of(channel) >= 200) {
        channel->hop.head_complete = true;
        note_arrival(channel);
    }
    return count_bytes(channel, length) ? length : 0;
}

static size_t on_body(char *bytes, size_t size, size_t length, void *context) {
    (void)size;
    Channel *channel = context;
    note_arrival(channel);
    text_append(&channel->body, bytes, length);
    return count_bytes(channel, length) ? length : 0;
}

/* Fires a second time when libcurl, finding a kept connection dead, means to send again. */
static int on_connected(void *context, char *peer, char *local, int peer_port, int local_port) {
    (void)peer, (void)local, (void)peer_port, (void)local_port;
    Channel *channel = context;
    channel->hop.was_retried = channel->hop.connected;
    if (channel->hop.was_retried && channel->kind == REQUEST_PLAY)
        return CURL_PREREQFUNC_ABORT;
    /* Our name look-up and connecting are not the bot's thinking time. */
    if (!channel->hop.connected && channel->redirects == 0)
        start_clock(channel);
    channel->hop.connected = channel->has_connected = true;
    return CURL_PREREQFUNC_OK;
}

static bool is_shortage(long error_number) {
    return error_number == EMFILE || error_number == ENFILE || error_number == ENOBUFS ||
           error_number == ENOMEM;
}

static curl_socket_t open_socket(void *context, curlsocktype purpose,
                                 struct curl_sockaddr *address) {
    (void)purpose;
    Channel *channel = context;
    curl_socket_t opened =
        socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    channel->hop.out_of_sockets |= opened == CURL_SOCKET_BAD && is_shortage(errno);
    /* A quick reply can come before libcurl ever waits on the socket. */
    channel->transfer.socket = opened;
    if (opened != CURL_SOCKET_BAD)
        http_client_adopt_socket(channel->client, opened);
    return opened;
}

static void reset_options(Channel *channel) {
    CURL *easy = channel->transfer.easy;
    curl_easy_reset(easy);
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_PROXY, ""); /* http_proxy would capture even 127.0.0.1 */
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L); /* never wait for a slow name look-up */

    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, channel);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, channel);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, channel);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, channel);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETFUNCTION, http_client_close_socket);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETDATA, channel->client);
    if (http_client_trace(channel->client)->show)
        watch_raw(channel);
}

static void begin_hop(Channel *channel) {
    CURL *easy = channel->transfer.easy;
    /* Only a reset clears libcurl's count of retries, which would add up and fail the sixth. */
    if (!channel->hop.went_plainly)
        reset_options(channel);
    channel->hop = (Hop){0};
    text_clear(&channel->body);
    curl_easy_setopt(easy, CURLOPT_URL, text_string(&channel->url));
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, channel->headers);
    curl_easy_setopt(easy, CURLOPT_FORBID_REUSE, channel->keeps_alive ? 0L : 1L);
    channel->transfer.socket = channel->kept_socket;
    http_client_add(channel->client, &channel->transfer);
}

static Delivery classify(const Channel *channel, CURLcode code) {
    const Hop *hop = &channel->hop;
    long error_number = 0;
    curl_easy_getinfo(channel->transfer.easy, CURLINFO_OS_ERRNO, &error_number);
    if (code == CURLE_OK)
        return hop->head_complete ? DELIVERY_WHOLE : DELIVERY_DROPPED;
    if (!hop->connected) {
        /* An IPv6 address gives the same error on a machine without IPv6, so it must have worked
         * once. */
        bool no_port = code == CURLE_COULDNT_CONNECT && error_number == EADDRNOTAVAIL &&
                       channel->has_connected;
        return hop->out_of_sockets || no_port ? DELIVERY_OUR_FAULT : DELIVERY_NO_CONNECTION;
    }
    /* One endless header line never reaches our callback: libcurl gives up on it first. */
    if (hop->too_long || code == CURLE_OUT_OF_MEMORY || code == CURLE_HEADER_TOO_LARGE)
        return DELIVERY_TOO_LONG;
    switch (code) {
    case CURLE_RECV_ERROR: /* also its word for a malformed chunk */
        return error_number || !hop->head_complete ? DELIVERY_DROPPED : DELIVERY_NOT_HTTP;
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

static void ignore_reply(void *context, const Reply *reply) {
    (void)context, (void)reply;
}

static void deliver(Channel *channel, Delivery delivery) {
    if (delivery != DELIVERY_WHOLE)
        channel->waited = http_client_clock(channel->client) - channel->sent_at;
    else if (channel->waited > limit(channel))
        delivery = DELIVERY_LATE;
    Reply reply = {delivery, status_of(channel), text_string(&channel->body), channel->body.length,
                   channel->waited};
    ReplyHandler *handler = channel->handler;
    channel->handler = ignore_reply;
    handler(channel->context, &reply);
}

static void on_done(Transfer *transfer, CURLcode code) {
    Channel *channel = (Channel *)transfer;
    Delivery delivery = classify(channel, code);
    channel->hop.went_plainly =
        code == CURLE_OK && !channel->hop.was_retried && !channel->hop.was_chunked;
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
        begin_hop(channel);
    }
}

static void on_overdue(Transfer *transfer) {
    Channel *channel = (Channel *)transfer;
    if (!channel->hop.connected && channel->redirects == 0)
        http_client_remove(channel->client, transfer); /* the bot has not heard of it */
    transfer->deadline = INT64_MAX;
    deliver(channel, DELIVERY_LATE);
}

/*
 * Each bot has its own connection pool, so that freeing it closes just that bot's connection, and
 * its own name cache, because libcurl walks the whole of that cache on every request.
 */
static void renew_caches(Channel *channel) {
    CURLSH *old = channel->caches;
    channel->caches = memory_check(curl_share_init());
    curl_share_setopt(channel->caches, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
    curl_share_setopt(channel->caches, CURLSHOPT_SHARE, CURL_LOCK_DATA_DNS);
    curl_easy_setopt(channel->transfer.easy, CURLOPT_SHARE, channel->caches);
    curl_share_cleanup(old);
    channel->kept_socket = CURL_SOCKET_BAD;
}

Channel *channel_open(HttpClient *client, const char *base_url, int timeout_ms) {
    Channel *channel = NEW(Channel);
    *channel = (Channel){
        .transfer = {.easy = memory_check(curl_easy_init()),
                     .on_done = on_done,
                     .on_overdue = on_overdue},
        .client = client,
        .base_url = string_copy(base_url),
        .timeout_ms = timeout_ms,
    };
    renew_caches(channel);
    return channel;
}

const char *channel_url(const Channel *channel) {
    return channel->base_url;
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
    add_header(channel, HEADER_TIMEOUT, channel->timeout_ms);
    if (request->kind == REQUEST_START)
        add_header(channel, HEADER_SEED, request->seed);
}

void channel_send(Channel *channel, const Request *request, ReplyHandler *handler, void *context) {
    if (kept_connection_is_suspect(channel))
        renew_caches(channel);
    /* One /play has the same headers as the last: keep-alive changes only at a /ping. */
    if (request->kind != REQUEST_PLAY || channel->kind != REQUEST_PLAY)
        list_headers(channel, request);
    text_clear(&channel->url);
    text_add(&channel->url, channel->base_url);
    text_add(&channel->url, request->target);
    channel->kind = request->kind;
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
    channel_hang_up(channel);
    curl_easy_cleanup(channel->transfer.easy);
    curl_share_cleanup(channel->caches);
    curl_slist_free_all(channel->headers);
    text_free(&channel->url);
    text_free(&channel->body);
    free(channel->base_url);
    free(channel);
}
