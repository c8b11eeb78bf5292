#include "referee/http/client.h"

#include "referee/base/memory.h"

#include <assert.h>

/* The tick both checks deadlines and proves that we are running: a longer silence is a stall. */
enum { TICK_MS = 10, STALL_MS = 30, MAX_KEPT_CONNECTIONS = 1 << 20 };

struct HttpClient {
    uv_loop_t *loop;
    CURLM *multi;
    uv_timer_t curl_timer, tick;
    LIST(Transfer *) running;
    Micros last_seen, stalled;
    HttpTrace trace;
};

typedef struct {
    uv_poll_t poll;
    HttpClient *client;
    curl_socket_t socket;
} Watch;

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

static void on_socket_ready(uv_poll_t *poll, int status, int events) {
    Watch *watch = poll->data;
    /* After an error libcurl must still read: a reply may have come before the reset. */
    int readable = status < 0 || events & UV_READABLE ? CURL_CSELECT_IN : 0;
    int writable = status < 0 || events & UV_WRITABLE ? CURL_CSELECT_OUT : 0;
    drive(watch->client, watch->socket, readable | writable);
}

static void free_data(uv_handle_t *handle) {
    free(handle->data);
}

static int on_socket_change(CURL *easy, curl_socket_t socket, int what, void *context,
                            void *assigned) {
    HttpClient *client = context;
    Watch *watch = assigned;
    if (what == CURL_POLL_REMOVE) {
        if (watch)
            uv_close((uv_handle_t *)&watch->poll, free_data);
        return 0;
    }
    if (!watch) {
        watch = NEW(Watch);
        *watch = (Watch){.poll.data = watch, .client = client, .socket = socket};
        if (uv_poll_init_socket(client->loop, &watch->poll, socket) != 0) {
            free(watch);
            return 0; /* the read before the deadline still finds the reply */
        }
        curl_multi_assign(client->multi, socket, watch);
    }
    Transfer *transfer = transfer_of(easy);
    if (transfer)
        transfer->socket = socket;
    uv_poll_start(&watch->poll,
                  (what & CURL_POLL_IN ? UV_READABLE : 0) |
                      (what & CURL_POLL_OUT ? UV_WRITABLE : 0),
                  on_socket_ready);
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
    free(client->running.items);
    uv_timer_stop(&client->tick);
    uv_close((uv_handle_t *)&client->curl_timer, close_last_timer);
}
