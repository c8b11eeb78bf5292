#include "referee/http/exchange.h"

#include "referee/base/memory.h"
#include "referee/base/platform.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

/* CURLE_TOO_LARGE, which libcurl has from 8.6 on. */
#define CURLE_HEADER_TOO_LARGE ((CURLcode)100)

static void start_clock(Exchange *exchange) {
    exchange->sent_at = http_client_clock(exchange->client);
    exchange->stalled_before = http_client_stalled(exchange->client);
    exchange->transfer.deadline = exchange->sent_at + exchange->limit;
}

/* When we read late, the kernel knows when the bytes really came. The doubt goes to the bot. */
static void note_arrival(Exchange *exchange) {
    Micros waited = http_client_clock(exchange->client) - exchange->sent_at, age;
    Micros stalled = http_client_stalled(exchange->client) - exchange->stalled_before;
    if ((stalled > 0 || waited > exchange->limit) &&
        platform_time_since_data(exchange->transfer.socket, &age)) {
        Micros really = GREATER(waited + stalled - age, 0);
        waited = really <= exchange->limit ? really : LESSER(really, waited);
    }
    exchange->waited = waited;
}

static bool count_bytes(Exchange *exchange, size_t length) {
    exchange->hop.bytes += length;
    exchange->hop.too_long =
        GREATER(exchange->hop.bytes, exchange->hop.raw_bytes) > REPLY_LIMIT_BYTES;
    return !exchange->hop.too_long;
}

static int on_raw(CURL *easy, curl_infotype type, char *bytes, size_t length, void *context) {
    (void)easy;
    Exchange *exchange = context;
    const HttpTrace *trace = http_client_trace(exchange->client);
    if (type == CURLINFO_DATA_IN)
        exchange->hop.raw_bytes += length;
    if (trace->show &&
        (type == CURLINFO_HEADER_OUT || type == CURLINFO_HEADER_IN || type == CURLINFO_DATA_IN))
        trace->show(trace->context, exchange->base_url, type == CURLINFO_HEADER_OUT, bytes, length);
    return 0;
}

static void watch_raw(Exchange *exchange) {
    curl_easy_setopt(exchange->transfer.easy, CURLOPT_DEBUGFUNCTION, on_raw);
    curl_easy_setopt(exchange->transfer.easy, CURLOPT_DEBUGDATA, exchange);
    curl_easy_setopt(exchange->transfer.easy, CURLOPT_VERBOSE, 1L);
}

static int on_progress(void *context, curl_off_t to_receive, curl_off_t received,
                       curl_off_t to_send, curl_off_t sent) {
    (void)to_receive, (void)received, (void)to_send, (void)sent;
    Exchange *exchange = context;
    int64_t received_since =
        platform_bytes_received(exchange->transfer.socket) - exchange->hop.socket_bytes_before;
    /* libcurl 8.5 keeps the framing even from its debug callback, but the kernel counts it. Halving
     * leaves room for TLS. */
    if (received_since / 2 > REPLY_LIMIT_BYTES)
        exchange->hop.raw_bytes = REPLY_LIMIT_BYTES + 1;
    return !count_bytes(exchange, 0);
}

/* libcurl skips a chunk's extension without a call to us, so an endless one would keep it reading
 * for good. Only its debug callback sees those bytes, and only its progress callback can stop them.
 */
static void limit_chunk_framing(Exchange *exchange) {
    exchange->hop.was_chunked = true;
    exchange->hop.socket_bytes_before = platform_bytes_received(exchange->transfer.socket);
    watch_raw(exchange);
    curl_easy_setopt(exchange->transfer.easy, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(exchange->transfer.easy, CURLOPT_XFERINFODATA, exchange);
    curl_easy_setopt(exchange->transfer.easy, CURLOPT_NOPROGRESS, 0L);
}

static int status_of(const Exchange *exchange) {
    long status = 0;
    curl_easy_getinfo(exchange->transfer.easy, CURLINFO_RESPONSE_CODE, &status);
    return (int)status;
}

/* Sees trailers too. */
static size_t on_header(char *line, size_t size, size_t length, void *context) {
    (void)size;
    Exchange *exchange = context;
    static const char ENCODING[] = "Transfer-Encoding:";
    if (length >= strlen(ENCODING) && strncasecmp(line, ENCODING, strlen(ENCODING)) == 0)
        limit_chunk_framing(exchange);
    if (!exchange->hop.head_complete)
        exchange->hop.raw_bytes += length;
    if (length > 0 && (*line == '\r' || *line == '\n') && status_of(exchange) >= 200) {
        exchange->hop.head_complete = true;
        note_arrival(exchange);
    }
    return count_bytes(exchange, length) ? length : 0;
}

static size_t on_body(char *bytes, size_t size, size_t length, void *context) {
    (void)size;
    Exchange *exchange = context;
    note_arrival(exchange);
    text_append(&exchange->body, bytes, length);
    return count_bytes(exchange, length) ? length : 0;
}

/* Fires a second time when libcurl, finding a kept connection dead, means to send again. */
static int on_connected(void *context, char *peer, char *local, int peer_port, int local_port) {
    (void)peer, (void)local, (void)peer_port, (void)local_port;
    Exchange *exchange = context;
    exchange->hop.was_retried = exchange->hop.connected;
    if (exchange->hop.was_retried && exchange->kind == REQUEST_PLAY)
        return CURL_PREREQFUNC_ABORT;
    /* Our name look-up and connecting are not the bot's thinking time. */
    if (!exchange_has_reached_bot(exchange))
        start_clock(exchange);
    exchange->hop.connected = exchange->has_connected = true;
    return CURL_PREREQFUNC_OK;
}

static bool is_shortage(long error_number) {
    return error_number == EMFILE || error_number == ENFILE || error_number == ENOBUFS ||
           error_number == ENOMEM;
}

static curl_socket_t open_socket(void *context, curlsocktype purpose,
                                 struct curl_sockaddr *address) {
    (void)purpose;
    Exchange *exchange = context;
    curl_socket_t opened =
        socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    exchange->hop.out_of_sockets |= opened == CURL_SOCKET_BAD && is_shortage(errno);
    /* A quick reply can come before libcurl ever waits on the socket. */
    exchange->transfer.socket = opened;
    if (opened != CURL_SOCKET_BAD)
        http_client_adopt_socket(exchange->client, opened);
    return opened;
}

static void reset_options(Exchange *exchange) {
    CURL *easy = exchange->transfer.easy;
    curl_easy_reset(easy);
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_PROXY, ""); /* http_proxy would capture even 127.0.0.1 */
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L); /* never wait for a slow name look-up */
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETFUNCTION, http_client_close_socket);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETDATA, exchange->client);
    if (http_client_trace(exchange->client)->show)
        watch_raw(exchange);
}

static Delivery classify(const Exchange *exchange, CURLcode code) {
    const Hop *hop = &exchange->hop;
    long error_number = 0;
    curl_easy_getinfo(exchange->transfer.easy, CURLINFO_OS_ERRNO, &error_number);
    if (code == CURLE_OK)
        return hop->head_complete ? DELIVERY_WHOLE : DELIVERY_DROPPED;
    if (!hop->connected) {
        /* An IPv6 address gives the same error on a machine without IPv6, so it must have worked
         * once. */
        bool no_port = code == CURLE_COULDNT_CONNECT && error_number == EADDRNOTAVAIL &&
                       exchange->has_connected;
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

void exchange_begin(Exchange *exchange, RequestKind kind) {
    exchange->kind = kind;
    exchange->redirects = 0;
    start_clock(exchange);
}

void exchange_prepare_hop(Exchange *exchange) {
    /* Only a reset clears libcurl's count of retries, which would add up and fail the sixth. */
    if (!exchange->hop.went_plainly)
        reset_options(exchange);
    exchange->hop = (Hop){0};
    text_clear(&exchange->body);
}

Delivery exchange_end_hop(Exchange *exchange, CURLcode code) {
    Hop *hop = &exchange->hop;
    hop->went_plainly = code == CURLE_OK && !hop->was_retried && !hop->was_chunked;
    return classify(exchange, code);
}

bool exchange_has_reached_bot(const Exchange *exchange) {
    return exchange->hop.connected || exchange->redirects > 0;
}

Reply exchange_reply(Exchange *exchange, Delivery delivery) {
    if (delivery != DELIVERY_WHOLE)
        exchange->waited = http_client_clock(exchange->client) - exchange->sent_at;
    else if (exchange->waited > exchange->limit)
        delivery = DELIVERY_LATE;
    return (Reply){delivery, status_of(exchange), text_string(&exchange->body),
                   exchange->body.length, exchange->waited};
}
