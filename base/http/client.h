/* libcurl on the event loop, with deadlines on a clock that stops while we are stalled. */
#pragma once

#include "base/clock.h"
#include "base/http/tunnel.h"
#include "base/policy.h"

#include <curl/curl.h>
#include <stdbool.h>
#include <uv.h>

typedef struct HttpClient HttpClient;

/* Sees raw HTTP as it is sent to or received from the bot at `url`. */
typedef struct {
    void (*show)(void *context, const char *url, bool sent, const char *bytes, size_t length);
    void *context;
} HttpTrace;

/* Everything is borrowed. */
typedef struct {
    HttpTrace trace;
    const char *ca_file; /* the certificates to trust, or NULL for the system's */
} HttpOptions;

/* One libcurl transfer. Its owner sets the deadline and the two callbacks. */
typedef struct Transfer {
    HttpClient *client;
    CURL *easy;      /* from http_client_prepare() */
    Micros deadline; /* on http_client_clock() */
    void (*on_done)(struct Transfer *transfer, CURLcode code);
    /* Called once all that has arrived has been read. Must remove it or move its deadline. */
    void (*on_overdue)(struct Transfer *transfer);
    const AddressPolicy *policy; /* judges each address before we connect; may be NULL */
    Tunnel *tunnel;              /* gives the connections, in place of the network; may be NULL */
    bool is_held;                /* back from libcurl, while its tunnel's link is awaited */
    bool was_allowed, was_forbidden; /* any of the addresses that were tried */
    curl_socket_t socket;            /* the one in use, if known; in on_done, the one it kept */
    bool was_short; /* of a descriptor, a buffer or a local port, on this machine */
    bool running;
    int place;
} Transfer;

HttpClient *http_client_open(uv_loop_t *loop, HttpOptions options);
/* Replaces the transfer's easy handle with a new one that has the options all transfers share. */
void http_client_prepare(HttpClient *client, Transfer *transfer);
void http_client_add(HttpClient *client, Transfer *transfer);
/* Does nothing to a transfer that is not running. */
void http_client_remove(HttpClient *client, Transfer *transfer);
/* The StallClock on which every deadline is kept. */
Micros http_client_clock(HttpClient *client);
/* How much time that clock has left out so far. */
Micros http_client_stalled(const HttpClient *client);
const HttpTrace *http_client_trace(const HttpClient *client);
/* Every transfer must have been removed. The memory goes on the loop's next turn. */
void http_client_close(HttpClient *client);
