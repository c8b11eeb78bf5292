/* A small HTTP server on libmicrohttpd. Requests are handled one at a time, on its thread. */
#pragma once

#include "base/error.h"

typedef struct HttpServer HttpServer;
typedef struct HttpRequest HttpRequest;

typedef struct {
    int status;
    const char *content_type;
    Text body;
    bool is_put_off; /* nothing is sent, and it is handled again after http_server_retry() */
} HttpResponse;

typedef void HttpHandler(void *context, const HttpRequest *request, HttpResponse *response);

/* Answers only GET. Port 0 takes any free one. */
HttpServer *http_server_start(const char *host, int port, HttpHandler *handler, void *context,
                              Error *error);
/* Answers HEAD too, by handling it as GET and dropping the body. That suits only a handler that
 * changes nothing: a bot would make a move. */
HttpServer *http_server_start_with_head(const char *host, int port, HttpHandler *handler,
                                        void *context, Error *error);
/* "http://host:port/" */
const char *http_server_url(const HttpServer *server);
/* SIGINT and SIGTERM are held from the start. True if one comes within that time. */
bool http_server_await_signal(const HttpServer *server, int milliseconds);
/* From any thread. */
void http_server_retry(HttpServer *server);
void http_server_stop(HttpServer *server);

const char *http_request_path(const HttpRequest *request);
/* Decoded. NULL if it is missing or holds a NUL. */
const char *http_request_parameter(const HttpRequest *request, const char *name);
const char *http_request_header(const HttpRequest *request, const char *name);
