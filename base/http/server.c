#include "base/http/server.h"

#include "base/memory.h"

#include <errno.h>
#include <microhttpd.h>
#include <netdb.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum { IDLE_TIMEOUT_SECONDS = 60 };

struct HttpServer {
    struct MHD_Daemon *daemon;
    char *url;
    HttpHandler *handler;
    void *context;
    bool answers_head;
    sigset_t endings;
    pthread_mutex_t mutex; /* over the two below */
    LIST(struct MHD_Connection *) put_off;
    bool is_stopping;
};

struct HttpRequest {
    struct MHD_Connection *connection;
    const char *path;
};

static enum MHD_Result send_response(struct MHD_Connection *connection, HttpResponse *response) {
    size_t length = response->body.length;
    struct MHD_Response *queued = memory_check(
        MHD_create_response_from_buffer(length, text_take(&response->body), MHD_RESPMEM_MUST_FREE));
    MHD_add_response_header(queued, MHD_HTTP_HEADER_CONTENT_TYPE, response->content_type);
    MHD_add_response_header(queued, "X-Content-Type-Options", "nosniff");
    enum MHD_Result result = MHD_queue_response(connection, (unsigned)response->status, queued);
    MHD_destroy_response(queued);
    return result;
}

/* libmicrohttpd cannot stop while a connection is suspended, so by then it is closed instead. */
static enum MHD_Result put_off(HttpServer *server, struct MHD_Connection *connection) {
    pthread_mutex_lock(&server->mutex);
    bool can_wait = !server->is_stopping;
    if (can_wait) {
        MHD_suspend_connection(connection);
        LIST_PUSH(&server->put_off, connection);
    }
    pthread_mutex_unlock(&server->mutex);
    return can_wait ? MHD_YES : MHD_NO;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *upload, size_t *upload_length, void **state) {
    (void)version, (void)upload;
    HttpServer *server = context;
    /* Answering on the first call would turn keep-alive off. */
    if (!*state || *upload_length > 0) {
        *state = server;
        *upload_length = 0;
        return MHD_YES;
    }
    HttpResponse response = {.status = MHD_HTTP_OK, .content_type = "application/json"};
    /* libmicrohttpd leaves the body out of an answer to HEAD. */
    if (string_equals(method, MHD_HTTP_METHOD_GET) ||
        (server->answers_head && string_equals(method, MHD_HTTP_METHOD_HEAD))) {
        server->handler(server->context, &(HttpRequest){connection, path}, &response);
    } else {
        response.status = MHD_HTTP_BAD_REQUEST;
        text_add(&response.body, "{\"ok\":false,\"error\":\"only GET is served\"}\n");
    }
    return response.is_put_off ? put_off(server, connection) : send_response(connection, &response);
}

static int listen_on(const char *host, int port, Error *error) {
    struct addrinfo *address, hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE};
    char *service = string_format("%d", port);
    int code = getaddrinfo(host, service, &hints, &address);
    free(service);
    if (code != 0) {
        error_set(error, ERROR_INPUT, "cannot listen on \"%s\": %s", host, gai_strerror(code));
        return -1;
    }
    int listener = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 ||
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(listener, address->ai_addr, address->ai_addrlen) != 0 ||
        listen(listener, SOMAXCONN) != 0) {
        error_set(error, ERROR_SYSTEM,
                  "cannot listen on %s port %d: %s. Choose another with --host or --port", host,
                  port, strerror(errno));
        if (listener >= 0)
            close(listener);
        listener = -1;
    }
    freeaddrinfo(address);
    return listener;
}

static HttpServer *start(const char *host, int port, HttpHandler *handler, void *context,
                         bool answers_head, Error *error) {
    int listener = listen_on(host, port, error);
    if (listener < 0)
        return NULL;
    HttpServer *server = NEW(HttpServer);
    *server = (HttpServer){.handler = handler,
                           .context = context,
                           .answers_head = answers_head,
                           .mutex = PTHREAD_MUTEX_INITIALIZER};
    /* Blocked before the server's thread exists, so that only the caller's wait receives them. */
    sigemptyset(&server->endings);
    sigaddset(&server->endings, SIGINT);
    sigaddset(&server->endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &server->endings, NULL);
    server->daemon = MHD_start_daemon(MHD_USE_AUTO_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME, 0,
                                      NULL, NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET,
                                      listener, MHD_OPTION_CONNECTION_TIMEOUT,
                                      (unsigned)IDLE_TIMEOUT_SECONDS, MHD_OPTION_END);
    if (server->daemon) {
        server->url =
            string_format(strchr(host, ':') ? "http://[%s]:%d/" : "http://%s:%d/", host,
                          MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
        return server;
    }
    error_set(error, ERROR_SYSTEM, "cannot start the HTTP server on %s port %d", host, port);
    free(server);
    return NULL;
}

HttpServer *http_server_start(const char *host, int port, HttpHandler *handler, void *context,
                              Error *error) {
    return start(host, port, handler, context, false, error);
}

HttpServer *http_server_start_with_head(const char *host, int port, HttpHandler *handler,
                                        void *context, Error *error) {
    return start(host, port, handler, context, true, error);
}

const char *http_server_url(const HttpServer *server) {
    return server->url;
}

bool http_server_await_signal(const HttpServer *server, int milliseconds) {
    struct timespec wait = {.tv_sec = milliseconds / 1000,
                            .tv_nsec = milliseconds % 1000 * 1000000L};
    return sigtimedwait(&server->endings, NULL, &wait) > 0;
}

void http_server_retry(HttpServer *server) {
    pthread_mutex_lock(&server->mutex);
    while (server->put_off.count > 0)
        MHD_resume_connection(server->put_off.items[--server->put_off.count]);
    pthread_mutex_unlock(&server->mutex);
}

void http_server_stop(HttpServer *server) {
    pthread_mutex_lock(&server->mutex);
    server->is_stopping = true;
    pthread_mutex_unlock(&server->mutex);
    http_server_retry(server);
    MHD_stop_daemon(server->daemon);
    free(server->put_off.items);
    free(server->url);
    free(server);
}

const char *http_request_path(const HttpRequest *request) {
    return request->path;
}

const char *http_request_parameter(const HttpRequest *request, const char *name) {
    const char *value = NULL;
    size_t length = 0;
    MHD_lookup_connection_value_n(request->connection, MHD_GET_ARGUMENT_KIND, name, strlen(name),
                                  &value, &length);
    return value && strlen(value) == length ? value : NULL;
}

const char *http_request_header(const HttpRequest *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}
