#include "referee/http/client.h"

#include "referee/base/memory.h"
#include "referee/base/platform.h"

#include <assert.h>
#include <unistd.h>

/* The tick both checks deadlines and proves that we are running: a longer silence is a stall. */
enum { TICK_MS = 10, STALL_MS = 30, MAX_KEPT_CONNECTIONS = 1 << 20 };

typedef struct Watch Watch;

struct HttpClient {
    uv_loop_t *loop;
    CURLM *multi;
    uv_timer_t curl_timer, tick;
    LIST(Transfer *) running;
    LIST(Watch *) watches; /* by descriptor; NULL where there has been none */
    Micros last_seen, stalled;
    HttpTrace trace;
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
    Micros now = clock_steady(), silence = now - client->last_seen;
    if (client->running.count > 0 && silence > MILLISECONDS(STALL_MS))
        client->stalled += silence - MILLISECONDS(TICK_MS);
    client->last_seen = now;
    return now - client->stalled;
}

Micros http_client_stalled(const HttpClient *client) {
    return client->stalled;
}

const HttpTrace *http_client_trace(const HttpClient *client) {
    return &client->trace;
}

static Transfer *transfer_of(CURL *easy) {
    char *private = NULL;
    curl_easy_getinfo(easy, CURLINFO_PRIVATE, &private);
    return (Transfer *)private;
}

static void drive(HttpClient *client, curl_socket_t socket, int events) {
    int ignored;
    curl_multi_socket_action(client->multi, socket, events, &ignored);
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

void http_client_adopt_socket(HttpClient *client, curl_socket_t socket) {
    Watch *watch = watch_of(client, socket);
    if (watch)
        watch->is_ours = true;
}

int http_client_close_socket(void *context, curl_socket_t socket) {
    HttpClient *client = context;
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
         */
        if (!watch->is_ours)
            stop_polling(watch);
        return 0;
    }
    int events = (what & CURL_POLL_IN ? UV_READABLE : 0) | (what & CURL_POLL_OUT ? UV_WRITABLE : 0);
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

static void on_tick(uv_timer_t *tick) {
    HttpClient *client = tick->data;
    Micros now = http_client_clock(client);
    /* Callbacks reorder the list. One that is passed over waits for the next tick. */
    for (int i = client->running.count - 1; i >= 0; i = LESSER(i, client->running.count) - 1) {
        Transfer *transfer = client->running.items[i];
        if (transfer->deadline >= now)
            continue;
        drive(client, transfer->socket, CURL_CSELECT_IN);
        if (i < client->running.count && client->running.items[i] == transfer &&
            transfer->deadline < now)
            transfer->on_overdue(transfer);
    }
    if (client->running.count == 0)
        uv_timer_stop(tick);
}

HttpClient *http_client_open(uv_loop_t *loop, HttpTrace trace) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    HttpClient *client = NEW(HttpClient);
    *client = (HttpClient){.loop = loop, .multi = memory_check(curl_multi_init()), .trace = trace};
    uv_timer_init(loop, &client->curl_timer);
    uv_timer_init(loop, &client->tick);
    client->curl_timer.data = client->tick.data = client;
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETFUNCTION, on_socket_change);
    curl_multi_setopt(client->multi, CURLMOPT_SOCKETDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERFUNCTION, on_timer_change);
    curl_multi_setopt(client->multi, CURLMOPT_TIMERDATA, client);
    curl_multi_setopt(client->multi, CURLMOPT_MAXCONNECTS, (long)MAX_KEPT_CONNECTIONS);
    return client;
}

void http_client_add(HttpClient *client, Transfer *transfer) {
    assert(!transfer->running);
    transfer->running = true;

    transfer->place = client->running.count;
    LIST_PUSH(&client->running, transfer);
    curl_easy_setopt(transfer->easy, CURLOPT_PRIVATE, transfer);
    curl_multi_add_handle(client->multi, transfer->easy);
    if (!uv_is_active((uv_handle_t *)&client->tick))
        uv_timer_start(&client->tick, on_tick, TICK_MS, TICK_MS);
}

void http_client_remove(HttpClient *client, Transfer *transfer) {
    if (!transfer->running)
        return;
    Transfer *last = client->running.items[--client->running.count];
    client->running.items[transfer->place] = last;
    last->place = transfer->place;
    transfer->running = false;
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
