#include "base/http/exchange.h"

#include "base/memory.h"
#include "base/platform.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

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
    static const char ENCODING[] = "Transfer-Encoding:", STATUS_LINE[] = "HTTP/";
    /* HTTP does not allow it. Some versions of libcurl do, and the verdict must not depend on that.
     */
    exchange->hop.is_indented =
        exchange->hop.follows_status_line && (*line == ' ' || *line == '\t');
    if (exchange->hop.is_indented)
        return 0;
    exchange->hop.follows_status_line =
        length >= strlen(STATUS_LINE) && memcmp(line, STATUS_LINE, strlen(STATUS_LINE)) == 0;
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

static long errno_of(const Exchange *exchange) {
    long error_number = 0;
    curl_easy_getinfo(exchange->transfer.easy, CURLINFO_OS_ERRNO, &error_number);
    return error_number;
}

/* Fires a second time when libcurl, finding a kept connection dead, means to send again. */
static int on_connected(void *context, char *peer, char *local, int peer_port, int local_port) {
    (void)peer, (void)local, (void)peer_port, (void)local_port;
    Exchange *exchange = context;
    if (exchange->hop.connected && exchange->kind == REQUEST_PLAY)
        return CURL_PREREQFUNC_ABORT;
    /* Our name look-up and connecting are not the bot's thinking time. */
    if (!exchange_has_reached_bot(exchange))
        start_clock(exchange);
    exchange->hop.connected = true;
    exchange->hop.errno_on_connecting = errno_of(exchange);
    return CURL_PREREQFUNC_OK;
}

/* A name look-up takes descriptors too, and libcurl does not say when that was why it failed. */
static bool has_spare_descriptors(void) {
    int ends[2];
    if (pipe(ends) != 0)
        return false;
    close(ends[0]);
    close(ends[1]);
    return true;
}

static Delivery classify_unconnected(const Exchange *exchange, CURLcode code) {
    if (code == CURLE_PEER_FAILED_VERIFICATION)
        return DELIVERY_UNTRUSTED;
    if (exchange->transfer.was_short || !has_spare_descriptors())
        return DELIVERY_NO_SOCKET;
    return code == CURLE_SSL_CACERT_BADFILE ? DELIVERY_NO_CA_FILE : DELIVERY_NO_CONNECTION;
}

Delivery exchange_end_hop(const Exchange *exchange, CURLcode code) {
    const Hop *hop = &exchange->hop;
    if (code == CURLE_OK)
        return hop->head_complete ? DELIVERY_WHOLE : DELIVERY_DROPPED;
    /* Where a kept connection had died, /ping and /start may go out again on a new one. */
    bool failed_to_reconnect = exchange->transfer.was_short && code == CURLE_COULDNT_CONNECT &&
                               exchange->kind != REQUEST_PLAY;
    if (!hop->connected || failed_to_reconnect)
        return classify_unconnected(exchange, code);
    /* Before 8.1, libcurl refuses an indented line itself, without a call to us. */
    if (hop->is_indented || (hop->follows_status_line && code == CURLE_BAD_FUNCTION_ARGUMENT))
        return DELIVERY_INDENTED;
    /* One endless header line never reaches our callback: libcurl gives up on it first. */
    if (hop->too_long || code == CURLE_OUT_OF_MEMORY || code == CURLE_HEADER_TOO_LARGE)
        return DELIVERY_TOO_LONG;
    switch (code) {
    case CURLE_RECV_ERROR: /* also its word for a malformed chunk */
        return errno_of(exchange) != hop->errno_on_connecting || !hop->head_complete
                   ? DELIVERY_DROPPED
                   : DELIVERY_NOT_HTTP;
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
    http_client_prepare(exchange->client, &exchange->transfer);
    CURL *easy = exchange->transfer.easy;
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, exchange);
    curl_easy_setopt(easy, CURLOPT_PREREQFUNCTION, on_connected);
    curl_easy_setopt(easy, CURLOPT_PREREQDATA, exchange);
    if (http_client_trace(exchange->client)->show)
        watch_raw(exchange);
    exchange->hop = (Hop){0};
    text_clear(&exchange->body);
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
