#include "base/http/client.h"

#include "base/memory.h"
#include "base/network.h"
#include "base/platform.h"

#include <assert.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { MAX_KEPT_CONNECTIONS = 1 << 20, MAX_LOOKUP_THREADS = 4096 };

/* Given by number, since the libcurl that we run with can be newer than the one we were built with.
 * Those before 8.20 refuse them, and have no need of them. */
#define MULTI_RESOLVE_THREADS_MAX ((CURLMoption)(CURLOPTTYPE_LONG + 20))
#define MULTI_QUICK_EXIT ((CURLMoption)(CURLOPTTYPE_LONG + 21))

/* One try at connecting a socket. A name with several addresses can take several. */
typedef struct {
    Transfer *transfer;
    curl_socket_t socket;
    struct sockaddr_storage peer;
} Attempt;

typedef struct Watch Watch;

struct HttpClient {
    uv_loop_t *loop;
    CURLM *multi;
    uv_timer_t curl_timer, tick;
    LIST(Transfer *) running;
    LIST(Watch *) watches; /* by descriptor; NULL where there has been none */
    StallClock clock;
    HttpOptions options;
    Attempt attempt; /* the latest, within the present call to libcurl */
};

/* One for each descriptor number, kept from socket to socket. */
struct Watch {
    uv_poll_t poll;
    HttpClient *client;
    curl_socket_t socket;
    int polled;      /* the events that the loop is watching for */
    bool is_ours;    /* so we will hear when it closes, unlike libcurl's own for name look-ups */
    bool is_wanted;  /* by libcurl, at present */
    unsigned grants; /* how often it has begun to be wanted */
};

Micros http_client_clock(HttpClient *client) {
    return stall_clock_read(&client->clock, clock_steady());
}

Micros http_client_stalled(const HttpClient *client) {
    return client->clock.stalled;
}

const HttpTrace *http_client_trace(const HttpClient *client) {
    return &client->options.trace;
}

static Transfer *transfer_of(CURL *easy) {
    char *private = NULL;
    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &private);
    return (Transfer *)private;
}

static void drive(HttpClient *client, curl_socket_t socket, int events) {
    int ignored;
    curl_multi_socket_action(client->multi, socket, events, &ignored);
    client->attempt.transfer = NULL;
    for (CURLMsg *message; (message = curl_multi_info_read(client->multi, &ignored));) {
        Transfer *transfer = transfer_of(message->easy_handle);
        CURLcode code = message->data.result;
        /* Once the transfer is removed, libcurl no longer tells. */
        curl_easy_getinfo(transfer->easy, CURLINFO_ACTIVESOCKET, &transfer->socket);
        http_client_remove(client, transfer);
        transfer->on_done(transfer, code);
    }
}

static void stop_polling(Watch *watch) {
    if (watch->polled)
        uv_poll_stop(&watch->poll);
    watch->polled = 0;
}

static void on_socket_ready(uv_poll_t *poll, int status, int events) {
    Watch *watch = poll->data;
    if (status < 0 || !watch->is_wanted)
        stop_polling(watch);
    if (!watch->is_wanted)
        return;
    /* After an error libcurl must still read: a reply may have come before the reset. */
    int readable = status < 0 || events & UV_READABLE ? CURL_CSELECT_IN : 0;
    int writable = status < 0 || events & UV_WRITABLE ? CURL_CSELECT_OUT : 0;
    unsigned grants = watch->grants;
    drive(watch->client, watch->socket, readable | writable);
    /* Only part of the reply came. Many servers hold the rest until that is acknowledged. */
    if (readable && watch->is_wanted && watch->grants == grants)
        platform_acknowledge_now(watch->socket);
}

static void free_data(uv_handle_t *handle) {
    free(handle->data);
}

/* NULL if the loop will not take the socket; the read before the deadline still finds the reply. */
static Watch *watch_of(HttpClient *client, curl_socket_t socket) {
    while (client->watches.count <= socket)
        LIST_PUSH(&client->watches, NULL);
    if (client->watches.items[socket])
        return client->watches.items[socket];
    Watch *watch = NEW(Watch);
    *watch = (Watch){.poll.data = watch, .client = client, .socket = socket};
    if (uv_poll_init_socket(client->loop, &watch->poll, socket) == 0)
        return client->watches.items[socket] = watch;
    free(watch);
    return NULL;
}

static bool is_shortage(int error_number) {
    return error_number == EMFILE || error_number == ENFILE || error_number == ENOBUFS ||
           error_number == ENOMEM;
}

/* Judged here, on the very address that is about to be used, since a name can change at any time.
 */
static bool may_connect(Transfer *transfer, const struct curl_sockaddr *peer) {
    if (!transfer->policy)
        return true;
    struct sockaddr_storage address = {0};
    memcpy(&address, &peer->addr, peer->addrlen);
    char numeric[INET6_ADDRSTRLEN] = "";
    uv_ip_name((const struct sockaddr *)&address, numeric, sizeof numeric);
    /* The port is at the same place in both families. */
    int port = ntohs(((const struct sockaddr_in *)&address)->sin_port);
    bool is_allowed = policy_judge(transfer->policy, numeric, port,
                                   address_is_this_machine(numeric)) == REACH_ALLOWED;
    transfer->was_allowed |= is_allowed;
    transfer->was_forbidden |= !is_allowed;
    return is_allowed;
}

static curl_socket_t new_socket(Transfer *transfer, struct curl_sockaddr *peer) {
    return transfer->tunnel ? tunnel_socket(transfer->tunnel, &peer->addr, &peer->addrlen)
                            : socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
}

static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *peer) {
    (void)purpose;
    Transfer *transfer = context;
    HttpClient *client = transfer->client;
    if (!transfer->tunnel && !may_connect(transfer, peer))
        return CURL_SOCKET_BAD;
    /* Noted here, since a quick reply can come before libcurl ever waits on the socket. */
    transfer->socket = new_socket(transfer, peer);
    if (transfer->socket == CURL_SOCKET_BAD) {
        transfer->was_short |= is_shortage(errno);
        return CURL_SOCKET_BAD;
    }
    client->attempt = (Attempt){transfer, transfer->socket};
    memcpy(&client->attempt.peer, &peer->addr, peer->addrlen);
    Watch *watch = watch_of(client, transfer->socket);
    if (watch)
        watch->is_ours = true;
    return transfer->socket;
}

/*
 * connect() gives EADDRNOTAVAIL both when no local port is free and when this machine has no
 * address from which to reach the peer, as with IPv6 turned off. Connecting a UDP socket sends
 * nothing and takes no TCP port, so it fails only in the second case.
 */
static bool found_no_port(const Attempt *attempt) {
    long error_number = 0;
    curl_easy_getinfo(attempt->transfer->easy, CURLINFO_OS_ERRNO, &error_number);
    if (error_number != EADDRNOTAVAIL)
        return is_shortage((int)error_number);
    int probe = socket(attempt->peer.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return is_shortage(errno);
    bool has_route =
        connect(probe, (const struct sockaddr *)&attempt->peer, sizeof attempt->peer) == 0;
    close(probe);
    return has_route;
}

static int close_socket(void *context, curl_socket_t socket) {
    HttpClient *client = context;
    /* Asked now, before libcurl tries another address and keeps only that one's error. */
    if (client->attempt.transfer && client->attempt.socket == socket)
        client->attempt.transfer->was_short |= found_no_port(&client->attempt);
    Watch *watch = socket < client->watches.count ? client->watches.items[socket] : NULL;
    if (watch) {
        stop_polling(watch);
        watch->is_ours = watch->is_wanted = false;
    }
    return close(socket);
}

static int on_socket_change(CURL *easy, curl_socket_t socket, int what, void *context,
                            void *assigned) {
    (void)assigned;
    Watch *watch = watch_of(context, socket);
    Transfer *transfer = transfer_of(easy);
    if (!watch)
        return 0;
    watch->grants += !watch->is_wanted;
    watch->is_wanted = what != CURL_POLL_REMOVE;
    if (!watch->is_wanted) {
        /* A kept connection stays watched between requests, which saves two system calls on each.
         * One that is still being made must not, since libcurl 7.88 closes that without telling us.
         */
        watch->is_ours &= watch->polled == UV_READABLE;
        if (!watch->is_ours)
            stop_polling(watch);
        return 0;
    }
    int events = (what & CURL_POLL_IN ? UV_READABLE : 0) | (what & CURL_POLL_OUT ? UV_WRITABLE : 0);
    watch->is_ours &= transfer && transfer->socket == socket; /* or the number has a new owner */
    if (transfer)
        transfer->socket = socket;
    if (events != watch->polled)
        uv_poll_start(&watch->poll, events, on_socket_ready);
    watch->polled = events;
    return 0;
}

static void on_curl_timer(uv_timer_t *timer) {
    drive(timer->data, CURL_SOCKET_TIMEOUT, 0);
}

static int on_timer_change(CURLM *multi, long milliseconds, void *context) {
    (void)multi;
    HttpClient *client = context;
    if (milliseconds < 0)
        uv_timer_stop(&client->curl_timer);
    else
        uv_timer_start(&client->curl_timer, on_curl_timer, (uint64_t)milliseconds, 0);
    return 0;
}

/* Waiting for a relay to dial again is part of connecting, as waiting for a lost packet is. */
static void start_or_hold(HttpClient *client, Transfer *transfer) {
    transfer->is_held =
        transfer->tunnel && tunnel_is_awaited(transfer->tunnel, http_client_clock(client));
    if (!transfer->is_held)
        curl_multi_add_handle(client->multi, transfer->easy);
}

/* Checks the deadlines, and shows the clock that we are running. */
static void on_tick(uv_timer_t *tick) {
    HttpClient *client = tick->data;
    Micros now = http_client_clock(client);
    /* Callbacks reorder the list. One that is passed over waits for the next tick. */
    for (int i = client->running.count - 1; i >= 0; i = LESSER(i, client->running.count) - 1) {
        Transfer *transfer = client->running.items[i];
        if (transfer->is_held && transfer->deadline >= now)
            start_or_hold(client, transfer);
        if (transfer->deadline >= now)
            continue;
        if (transfer->tunnel)
            tunnel_catch_up(transfer->tunnel);
        drive(client, transfer->socket, CURL_CSELECT_IN);
        if (i < client->running.count && client->running.items[i] == transfer &&
            transfer->deadline < now)
            transfer->on_overdue(transfer);
    }
}

HttpClient *http_client_open(uv_loop_t *loop, HttpOptions options) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    HttpClient *client = NEW(HttpClient);
    *client =
        (HttpClient){.loop = loop, .multi = memory_check(curl_multi_init()), .options = options};
    uv_timer_init(loop, &client->curl_timer);
    uv_timer_init(loop, &client->tick);
    client->curl_timer.data = client->tick.data = client;
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, on_socket_change);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERFUNCTION, on_timer_change);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_MAXCONNECTS, (long)MAX_KEPT_CONNECTIONS);
    /* Slow look-ups of some bots' names must hold up neither the others' nor our exit. */
    curl_multi_setopt(client->multi, MULTI_RESOLVE_THREADS_MAX, (long)MAX_LOOKUP_THREADS);
    curl_multi_setopt(client->multi, MULTI_QUICK_EXIT, 1L);
    if (!options.ca_file)
        client->options.ca_file = curl_version_info(CURLVERSION_NOW)->cainfo;
    uv_timer_start(&client->tick, on_tick, STALL_TICK_MS, STALL_TICK_MS);
    return client;
}

/*
 * A handle is never used twice, since libcurl carries state from one transfer into the next, even
 * past curl_easy_reset(): its errno before 8.8, and before 8.1 a pointer to a freed header, through
 * which a reply that begins with an indented header line would write.
 */
void http_client_prepare(HttpClient *client, Transfer *transfer) {
    assert(!transfer->running);
    curl_easy_cleanup(transfer->easy);
    CURL *easy = transfer->easy = memory_check(curl_easy_init());
    transfer->client = client;
    transfer->was_short = transfer->was_allowed = transfer->was_forbidden = false;
    curl_easy_setopt(easy, CURLOPT_PRIVATE, transfer);
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_PROXY, ""); /* http_proxy would capture even 127.0.0.1 */
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L); /* never wait for a slow name look-up */
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(easy, CURLOPT_OPENSOCKETDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETFUNCTION, close_socket);
    curl_easy_setopt(easy, CURLOPT_CLOSESOCKETDATA, client);
    /* Told of a local socket, libcurl does not look the host up. The tunnel replaces the path. */
    if (transfer->tunnel)
        curl_easy_setopt(easy, CURLOPT_UNIX_SOCKET_PATH, "/dev/null");
    /* Given a folder of certificates as well, libcurl would not cache the file, but would parse it
     * for each connection. That takes over 30 ms, and so would stop every bot's clock. */
    if (client->options.ca_file) {
        curl_easy_setopt(easy, CURLOPT_CAINFO, client->options.ca_file);
        curl_easy_setopt(easy, CURLOPT_CAPATH, NULL);
    }
}

void http_client_add(HttpClient *client, Transfer *transfer) {
    assert(!transfer->running);
    transfer->running = true;
    transfer->place = client->running.count;
    LIST_PUSH(&client->running, transfer);
    start_or_hold(client, transfer);
}

void http_client_remove(HttpClient *client, Transfer *transfer) {
    if (!transfer->running)
        return;
    Transfer *last = client->running.items[--client->running.count];
    client->running.items[transfer->place] = last;
    last->place = transfer->place;
    transfer->running = false;
    if (!transfer->is_held)
        curl_multi_remove_handle(client->multi, transfer->easy);
}

static void close_last_timer(uv_handle_t *closed) {
    HttpClient *client = closed->data;
    uv_close((uv_handle_t *)&client->tick, free_data);
}

void http_client_close(HttpClient *client) {
    assert(client->running.count == 0);
    curl_multi_cleanup(client->multi);
    curl_global_cleanup();
    FOR_EACH (Watch *, watch, &client->watches)
        if (*watch)
            uv_close((uv_handle_t *)&(*watch)->poll, free_data);
    free(client->watches.items);
    free(client->running.items);
    uv_timer_stop(&client->tick);
    uv_close((uv_handle_t *)&client->curl_timer, close_last_timer);
}
