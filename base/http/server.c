/*
 * libmicrohttpd runs every connection on one thread, and never blocks on a socket. A connection has
 * one request at a time, so one HttpRequest serves it for its whole life.
 *
 * If the handler returns without an answer, the connection is suspended. http_respond() resumes it,
 * and libmicrohttpd then calls on_request() once more, which sends the response.
 *
 * A stream stays suspended for its whole life. libmicrohttpd leaves its socket alone meanwhile, so
 * we write to that directly, at the cost of one system call a message.
 *
 * An idle or slow client blocks nobody, but it holds a descriptor, and perhaps a response that it
 * does not read. Both have a limit. When one is reached, the connections that have gone longest
 * without a request are dropped, so a newcomer is always served.
 */
#include "base/http/server.h"

#include "base/machine.h"
#include "base/memory.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

enum {
    IDLE_TIMEOUT_SECONDS = 60,
    MAX_CONNECTIONS = 4096, /* libmicrohttpd gives each a buffer of 32 KiB */
    MAX_CLOSING = 32,       /* room for those that have been dropped, but are not closed yet */
    MAX_UNSENT_BYTES = 32 << 20,
    STREAM_BUFFER_BYTES = 64 << 10,
};

struct HttpResponse {
    struct MHD_Response *message;
    int status;
    size_t length;
    atomic_int references;
    int senders;                    /* the connections that are sending it now */
    HttpUpgradeHandler *on_upgrade; /* until it has been called */
    void *context;
};

struct HttpRequest {
    HttpServer *server;
    struct MHD_Connection *connection;
    TAILQ_ENTRY(HttpRequest) link;
    const char *method, *path;
    Text body;
    bool is_too_large, is_sending, is_dropped;
    bool is_suspended;      /* from the handler's return until the response is sent */
    HttpResponse *response; /* another thread sets it, under the server's mutex */
};

struct HttpServer {
    struct MHD_Daemon *daemon;
    char *url;
    HttpHandler *handler;
    void *context;
    pthread_t thread;
    int bell; /* an eventfd, which wakes the thread */
    atomic_bool must_end;
    atomic_int streams;
    /* Only the server's thread uses these. */
    TAILQ_HEAD(, HttpRequest) connections; /* the one longest without a request comes first */
    int connection_count, max_connections;
    size_t unsent_bytes; /* a shared response counts once */
    /* The mutex guards these. */
    pthread_mutex_t mutex;
    pthread_cond_t answered;
    int unanswered;
    atomic_bool is_stopping; /* a stream reads it without the mutex */
};

/* Responses */

HttpResponse *http_response_new(int status, const char *content_type, Text *body) {
    HttpResponse *response = NEW(HttpResponse);
    *response = (HttpResponse){.status = status, .length = body->length, .references = 1};
    response->message = memory_check(
        MHD_create_response_from_buffer(response->length, text_take(body), MHD_RESPMEM_MUST_FREE));
    http_response_add_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, content_type);
    http_response_add_header(response, "X-Content-Type-Options", "nosniff");
    return response;
}

HttpResponse *http_download_new(const char *name, const char *text) {
    Text body = {0};
    text_add(&body, text);
    HttpResponse *response = http_response_new(HTTP_OK, "text/plain; charset=utf-8", &body);
    char *disposition = string_format("attachment; filename=\"%s\"", name);
    http_response_add_header(response, MHD_HTTP_HEADER_CONTENT_DISPOSITION, disposition);
    free(disposition);
    return response;
}

/* libmicrohttpd must close its own descriptor, and the connection lives on in our copy. */
static void on_upgraded(void *context, struct MHD_Connection *connection, void *state,
                        const char *early_bytes, size_t early_length, MHD_socket socket,
                        struct MHD_UpgradeResponseHandle *handle) {
    (void)connection, (void)early_bytes, (void)early_length;
    HttpResponse *response = context;
    response->on_upgrade(response->context, fcntl(socket, F_DUPFD_CLOEXEC, 0));
    response->on_upgrade = NULL;
    MHD_upgrade_action(handle, MHD_UPGRADE_ACTION_CLOSE);
    eventfd_write(((HttpRequest *)state)->server->bell, 1); /* it closes on its next run */
}

HttpResponse *http_upgrade_new(const char *protocol, HttpUpgradeHandler *handler, void *context) {
    HttpResponse *response = NEW(HttpResponse);
    *response = (HttpResponse){.status = MHD_HTTP_SWITCHING_PROTOCOLS,
                               .references = 1,
                               .on_upgrade = handler,
                               .context = context};
    response->message = memory_check(MHD_create_response_for_upgrade(on_upgraded, response));
    http_response_add_header(response, MHD_HTTP_HEADER_UPGRADE, protocol);
    return response;
}

bool http_response_add_header(HttpResponse *response, const char *name, const char *value) {
    return MHD_add_response_header(response->message, name, value) == MHD_YES;
}

size_t http_response_length(const HttpResponse *response) {
    return response->length;
}

HttpResponse *http_response_share(HttpResponse *response) {
    response->references++;
    return response;
}

void http_response_release(HttpResponse *response) {
    if (!response || --response->references > 0)
        return;
    if (response->on_upgrade)
        response->on_upgrade(response->context, -1);
    MHD_destroy_response(response->message);
    free(response);
}

void http_respond(HttpRequest *request, HttpResponse *response) {
    HttpServer *server = request->server;
    pthread_mutex_lock(&server->mutex);
    assert(!request->response && server->unanswered > 0);
    request->response = response;
    if (request->is_suspended) {
        MHD_resume_connection(request->connection);
        eventfd_write(server->bell, 1);
    }
    server->unanswered--;
    pthread_cond_signal(&server->answered);
    pthread_mutex_unlock(&server->mutex);
}

void http_refuse_method(HttpRequest *request) {
    Text body = {0};
    text_add(&body, "{\"ok\":false,\"error\":\"only GET is served\"}\n");
    http_respond(request, http_response_new(HTTP_BAD_REQUEST, HTTP_JSON, &body));
}

/* Streams */

static int socket_of(const HttpRequest *request) {
    return MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
        ->connect_fd;
}

bool http_stream_begin(HttpRequest *request, const char *content_type) {
    /* A stream is never dropped to make room, so half of the connections are kept for requests. */
    if (++request->server->streams > request->server->max_connections / 2) {
        request->server->streams--;
        return false;
    }
    setsockopt(socket_of(request), SOL_SOCKET, SO_SNDBUF, &(int){STREAM_BUFFER_BYTES}, sizeof(int));
    /* The last header tells nginx to pass each message on at once. */
    Text head = {0};
    text_format(&head,
                "HTTP/1.1 200 OK\r\nContent-Type: %s\r\nX-Content-Type-Options: nosniff\r\n"
                "Cache-Control: no-store\r\nConnection: close\r\nX-Accel-Buffering: no\r\n\r\n",
                content_type);
    if (!http_stream_send(request, &head) || string_equals(request->method, "HEAD"))
        shutdown(socket_of(request), SHUT_WR); /* so that the next send fails */
    text_free(&head);
    return true;
}

bool http_stream_send(HttpRequest *request, const Text *bytes) {
    if (request->server->is_stopping)
        return false;
    return bytes->length == 0 || send(socket_of(request), bytes->bytes, bytes->length,
                                      MSG_DONTWAIT | MSG_NOSIGNAL) == (ssize_t)bytes->length;
}

/* libmicrohttpd then fails to send the response, and closes the connection. */
void http_stream_end(HttpRequest *request) {
    request->server->streams--;
    shutdown(socket_of(request), SHUT_RDWR);
    http_respond(request, http_response_new(HTTP_OK, "text/plain", &(Text){0}));
}

/* Connections */

static void end_request(HttpRequest *request) {
    if (request->is_sending && --request->response->senders == 0)
        request->server->unsent_bytes -= request->response->length;
    http_response_release(request->response);
    text_free(&request->body);
    request->response = NULL;
    request->is_sending = request->is_too_large = false;
}

static void forget_connection(HttpRequest *request) {
    assert(!request->is_dropped);
    end_request(request);
    TAILQ_REMOVE(&request->server->connections, request, link);
    request->server->connection_count--;
    request->is_dropped = true;
}

/* libmicrohttpd has no call to close a connection, but closes one whose socket has ended. */
static void drop_connection(HttpRequest *request) {
    forget_connection(request);
    shutdown(socket_of(request), SHUT_RDWR);
}

/* Spares the newest connection, and those whose request another thread holds. */
static void enforce_limits(HttpServer *server) {
    for (HttpRequest *oldest = TAILQ_FIRST(&server->connections), *next; oldest; oldest = next) {
        next = TAILQ_NEXT(oldest, link);
        bool has_too_many = server->connection_count > server->max_connections;
        if (!next || (!has_too_many && server->unsent_bytes <= MAX_UNSENT_BYTES))
            return;
        if (!oldest->is_suspended && (has_too_many || oldest->is_sending))
            drop_connection(oldest);
    }
}

static void on_connection(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_ConnectionNotificationCode event) {
    HttpServer *server = context;
    HttpRequest *request = *state;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *state = request = NEW(HttpRequest);
        *request = (HttpRequest){.server = server, .connection = connection};
        TAILQ_INSERT_TAIL(&server->connections, request, link);
        server->connection_count++;
        enforce_limits(server);
        return;
    }
    if (!request->is_dropped)
        forget_connection(request);
    free(request);
}

/* Requests */

static enum MHD_Result send_response(HttpRequest *request) {
    HttpServer *server = request->server;
    HttpResponse *response = request->response;
    request->is_suspended = false;
    request->is_sending = true;
    if (response->senders++ == 0)
        server->unsent_bytes += response->length;
    TAILQ_REMOVE(&server->connections, request, link);
    TAILQ_INSERT_TAIL(&server->connections, request, link);
    enforce_limits(server);
    return MHD_queue_response(request->connection, (unsigned)response->status, response->message);
}

static enum MHD_Result refuse_body(HttpRequest *request) {
    Text body = {0};
    text_format(&body, "{\"ok\":false,\"error\":\"a request's body may have at most %d bytes\"}\n",
                HTTP_MAX_REQUEST_BODY);
    request->response = http_response_new(MHD_HTTP_CONTENT_TOO_LARGE, HTTP_JSON, &body);
    return send_response(request);
}

static enum MHD_Result call_handler(HttpServer *server, HttpRequest *request) {
    pthread_mutex_lock(&server->mutex);
    bool is_stopping = server->is_stopping;
    server->unanswered += !is_stopping;
    pthread_mutex_unlock(&server->mutex);
    if (is_stopping)
        return MHD_NO;

    server->handler(server->context, request);

    pthread_mutex_lock(&server->mutex);
    request->is_suspended = !request->response;
    if (request->is_suspended)
        MHD_suspend_connection(request->connection);
    pthread_mutex_unlock(&server->mutex);
    return request->is_suspended ? MHD_YES : send_response(request);
}

/* Is called for the headers, for each piece of the body, and then until there is a response. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *upload, size_t *upload_length, void **state) {
    (void)version;
    HttpRequest *request =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (request->is_dropped)
        return MHD_NO;
    if (!*state) {
        *state = request;
        request->method = method;
        request->path = path;
        /* A response at this point closes the connection, with the body unread. */
        const char *length = http_request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
        bool is_too_large = length && strtoull(length, NULL, 10) > HTTP_MAX_REQUEST_BODY;
        return is_too_large ? refuse_body(request) : MHD_YES;
    }
    if (*upload_length > 0) {
        /* libmicrohttpd cannot respond in the middle of a chunked body, so the rest is skipped. */
        request->is_too_large |= request->body.length + *upload_length > HTTP_MAX_REQUEST_BODY;
        if (!request->is_too_large)
            text_append(&request->body, upload, *upload_length);
        *upload_length = 0;
        return MHD_YES;
    }
    if (request->is_too_large)
        return refuse_body(request);
    return request->is_suspended ? send_response(request) : call_handler(context, request);
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode why) {
    (void)context, (void)connection, (void)why;
    if (*state)
        end_request(*state);
}

const char *http_request_method(const HttpRequest *request) {
    return request->method;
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

typedef struct {
    const char *name, *value;
} Header;

static enum MHD_Result note_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value) {
    (void)kind;
    Header *wanted = context;
    if (strcasecmp(name, wanted->name) == 0)
        wanted->value = value;
    return MHD_YES;
}

const char *http_request_last_header(const HttpRequest *request, const char *name) {
    Header wanted = {name};
    MHD_get_connection_values(request->connection, MHD_HEADER_KIND, note_header, &wanted);
    return wanted.value;
}

const Text *http_request_body(const HttpRequest *request) {
    return &request->body;
}

char *http_request_peer(const HttpRequest *request) {
    const struct sockaddr *address =
        MHD_get_connection_info(request->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
            ->client_addr;
    socklen_t length =
        address->sa_family == AF_INET ? sizeof(struct sockaddr_in) : sizeof(struct sockaddr_in6);
    char host[NI_MAXHOST] = "";
    getnameinfo(address, length, host, sizeof host, NULL, 0, NI_NUMERICHOST);
    return string_copy(host);
}

/* Starting and stopping */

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
        error_set(error, ERROR_SYSTEM, "cannot listen on %s port %d: %s", host, port,
                  strerror(errno));
        if (listener >= 0)
            close(listener);
        listener = -1;
    }
    freeaddrinfo(address);
    return listener;
}

/* We do the waiting. On a thread of its own, libmicrohttpd 0.9.75 waits for more events whenever
 * epoll gives it exactly 128, and its poll() mode pays for every idle connection on every request.
 */
static void *serve(void *context) {
    HttpServer *server = context;
    int epoll = MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd;
    struct pollfd watched[] = {{server->bell, POLLIN}, {epoll, POLLIN}};
    while (!server->must_end) {
        MHD_UNSIGNED_LONG_LONG wait_ms;
        bool has_deadline = MHD_get_timeout(server->daemon, &wait_ms) == MHD_YES;
        int ready = poll(watched, COUNT_OF(watched), has_deadline ? (int)wait_ms : -1);
        if (ready > 0 && watched[0].revents)
            eventfd_read(server->bell, &(eventfd_t){0});
        MHD_run(server->daemon);
    }
    return NULL;
}

static void free_server(HttpServer *server) {
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    assert(server->connection_count == 0 && server->unsent_bytes == 0);
    if (server->bell >= 0)
        close(server->bell);
    free(server->url);
    free(server);
}

HttpServer *http_server_start(const char *host, int port, HttpHandler *handler, void *context,
                              Error *error) {
    int listener = listen_on(host, port, error);
    if (listener < 0)
        return NULL;
    /* The other half of the descriptors is left for the rest of the program. */
    int descriptors = machine_raise_file_limit() / 2;
    HttpServer *server = NEW(HttpServer);
    *server = (HttpServer){.handler = handler,
                           .context = context,
                           .bell = eventfd(0, EFD_CLOEXEC),
                           .max_connections = LESSER(descriptors, MAX_CONNECTIONS),
                           .mutex = PTHREAD_MUTEX_INITIALIZER,
                           .answered = PTHREAD_COND_INITIALIZER};
    TAILQ_INIT(&server->connections);
    /* clang-format off */
    server->daemon = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | MHD_ALLOW_UPGRADE, 0, NULL, NULL,
        on_request, server,
        MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)(server->max_connections + MAX_CLOSING),
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_TIMEOUT_SECONDS,
        MHD_OPTION_NOTIFY_CONNECTION, on_connection, server,
        MHD_OPTION_NOTIFY_COMPLETED, on_request_end, NULL,
        MHD_OPTION_END);
    /* clang-format on */
    if (!server->daemon || server->bell < 0 ||
        pthread_create(&server->thread, NULL, serve, server) != 0) {
        error_set(error, ERROR_SYSTEM, "cannot start the HTTP server on %s port %d", host, port);
        free_server(server);
        return NULL;
    }
    server->url = string_format(strchr(host, ':') ? "http://[%s]:%d/" : "http://%s:%d/", host,
                                http_server_port(server));
    return server;
}

const char *http_server_url(const HttpServer *server) {
    return server->url;
}

int http_server_port(const HttpServer *server) {
    return MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
}

void http_server_stop(HttpServer *server) {
    /* libmicrohttpd cannot stop while a connection is suspended. */
    pthread_mutex_lock(&server->mutex);
    server->is_stopping = true;
    while (server->unanswered > 0)
        pthread_cond_wait(&server->answered, &server->mutex);
    pthread_mutex_unlock(&server->mutex);
    server->must_end = true;
    eventfd_write(server->bell, 1);
    pthread_join(server->thread, NULL);
    free_server(server);
}
