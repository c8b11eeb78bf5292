/* libcurl on the event loop, with deadlines on a clock that stops while we are stalled. */
#pragma once

#include "referee/base/clock.h"

#include <curl/curl.h>
#include <stdbool.h>
#include <uv.h>

typedef struct HttpClient HttpClient;

/* Sees raw HTTP as it is sent to or received from the bot at `url`. */
typedef struct {
    void (*show)(void *context, const char *url, bool sent, const char *bytes, size_t length);
    void *context;
} HttpTrace;

/* One libcurl transfer. Its owner sets the first five fields. */
typedef struct Transfer {
    CURL *easy;
    Micros deadline; /* on http_client_clock() */
    void (*on_done)(struct Transfer *transfer, CURLcode code);
    /* Called once all that has arrived has been read. Must remove it or move its deadline. */
    void (*on_overdue)(struct Transfer *transfer);
    curl_socket_t socket; /* the one in use, if known; in on_done, the one it kept */
    bool running;
    int place;
} Transfer;

HttpClient *http_client_open(uv_loop_t *loop, HttpTrace trace);
void http_client_add(HttpClient *client, Transfer *transfer);
/* For a new connection's socket, which must later be closed through the next function. */
void http_client_adopt_socket(HttpClient *client, curl_socket_t socket);
/* For CURLOPT_CLOSESOCKETFUNCTION, with the client as its data. */
int http_client_close_socket(void *context, curl_socket_t socket);
/* Does nothing to a transfer that is not running. */
void http_client_remove(HttpClient *client, Transfer *transfer);
/* Steady time, less the time this process was stopped or starved while it had transfers running. */
Micros http_client_clock(HttpClient *client);
/* How much time that clock has left out so far. */
Micros http_client_stalled(const HttpClient *client);
const HttpTrace *http_client_trace(const HttpClient *client);
/* Every transfer must have been removed. The memory goes on the loop's next turn. */
void http_client_close(HttpClient *client);
