/*
 * An HTTP server. It calls one handler, on the server's own thread, for each complete request. The
 * handler answers with http_respond(), or passes the request to another thread that does.
 */
#pragma once

#include "base/error.h"

enum {
    HTTP_OK = 200,
    HTTP_CREATED = 201,
    HTTP_ACCEPTED = 202,
    HTTP_BAD_REQUEST = 400,
    HTTP_UNAUTHORIZED = 401,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_BAD_METHOD = 405,
    HTTP_CONFLICT = 409,
    HTTP_TOO_MANY_REQUESTS = 429,
    HTTP_UNAVAILABLE = 503,
};

/* A request with a larger body gets status 413, and never reaches the handler. */
enum { HTTP_MAX_REQUEST_BODY = 16384 };

#define HTTP_JSON "application/json"

typedef struct HttpServer HttpServer;
typedef struct HttpRequest HttpRequest;
typedef struct HttpResponse HttpResponse;

/* HEAD is a method like any other, except that the body of its response is not sent. */
typedef void HttpHandler(void *context, HttpRequest *request);

/* Port 0 takes any free one. A port that cannot be had is an ERROR_SYSTEM. */
HttpServer *http_server_start(const char *host, int port, HttpHandler *handler, void *context,
                              Error *error);
/* "http://host:port/" */
const char *http_server_url(const HttpServer *server);
int http_server_port(const HttpServer *server);
/* First waits for an answer to every request that the handler has been given. */
void http_server_stop(HttpServer *server);

/* Whichever thread holds a request may read it, until it responds. */
const char *http_request_method(const HttpRequest *request);
const char *http_request_path(const HttpRequest *request);
/* Decoded. NULL if it is missing or holds a NUL. */
const char *http_request_parameter(const HttpRequest *request, const char *name);
const char *http_request_header(const HttpRequest *request, const char *name);
/* Of a header that came more than once, that gives the first, and this the last. */
const char *http_request_last_header(const HttpRequest *request, const char *name);
const Text *http_request_body(const HttpRequest *request);
/* The client's address in numbers, without its port. Caller frees. */
char *http_request_peer(const HttpRequest *request);

/* Takes over the body. A response is counted by reference, so that one copy can answer any number
 * of a server's requests. The caller has the first reference. */
HttpResponse *http_response_new(int status, const char *content_type, Text *body);
/* A text file for a browser to save under that name. */
HttpResponse *http_download_new(const char *name, const char *text);
/* Gets a socket that is no longer the server's, to keep; or -1 if the response was never sent. */
typedef void HttpUpgradeHandler(void *context, int socket);
/* Status 101, for one request. The handler is called once, on any thread. */
HttpResponse *http_upgrade_new(const char *protocol, HttpUpgradeHandler *handler, void *context);
/* Only before it is first sent. False if the name or the value cannot stand in a header. */
bool http_response_add_header(HttpResponse *response, const char *name, const char *value);
size_t http_response_length(const HttpResponse *response);
/* Gives one more reference. */
HttpResponse *http_response_share(HttpResponse *response);
/* Accepts NULL. */
void http_response_release(HttpResponse *response);

/* Exactly once for each request, from any thread. Takes over one reference. */
void http_respond(HttpRequest *request, HttpResponse *response);
/* Responds with status 400, and says that only GET is served. */
void http_refuse_method(HttpRequest *request);

/*
 * A stream is a response that goes on, in place of http_respond(). Nothing here blocks or buffers:
 * a client that falls behind is given up, and may ask again.
 */

/* False if there are too many streams, and then the request must still be answered. */
bool http_stream_begin(HttpRequest *request, const char *content_type);
/* False if the stream must end: the client has gone or is behind, or the server is stopping. Call
 * it several times a second, even with no bytes, since a server that stops waits for its streams.
 */
bool http_stream_send(HttpRequest *request, const Text *bytes);
void http_stream_end(HttpRequest *request);
