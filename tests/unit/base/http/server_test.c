#include "base/http/server.h"
#include "tests/unit/support.h"

#include <arpa/inet.h>
#include <semaphore.h>
#include <unistd.h>

typedef struct {
    HttpServer *server;
    HttpRequest *held; /* the request for /hold, which the handler leaves to the test */
    sem_t is_held;
} Rig;

static void echo(HttpRequest *request) {
    char *peer = http_request_peer(request);
    Text body = {0};
    text_format(&body, "%s %s from %s: %s.", http_request_method(request),
                http_request_path(request), peer, text_string(http_request_body(request)));
    free(peer);
    HttpResponse *response = http_response_new(201, "text/plain", &body);
    http_response_add_header(response, "Retry-After", "7");
    http_respond(request, response);
}

static void handle(void *context, HttpRequest *request) {
    Rig *rig = context;
    if (!string_equals(http_request_path(request), "/hold")) {
        echo(request);
        return;
    }
    rig->held = request;
    sem_post(&rig->is_held);
}

static void start(Rig *rig) {
    Error error = {0};
    sem_init(&rig->is_held, 0, 0);
    rig->server = http_server_start("127.0.0.1", 0, handle, rig, &error);
    assert_no_error(&error);
}

/* Returns the socket. */
static int send_request(const Rig *rig, const char *line, const char *rest) {
    long port = strtol(strrchr(http_server_url(rig->server), ':') + 1, NULL, 10);
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int client = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(connect(client, (struct sockaddr *)&address, sizeof address), 0);
    char *request =
        string_format("%s HTTP/1.1\r\nHost: test\r\nConnection: close\r\n%s", line, rest);
    assert_int_equal(write(client, request, strlen(request)), strlen(request));
    free(request);
    return client;
}

/* Reads to the end, and closes the socket. */
static void assert_response(int client, const char *head, const char *body) {
    char response[2 * HTTP_MAX_REQUEST_BODY] = "";
    recv(client, response, sizeof response - 1, MSG_WAITALL);
    close(client);
    assert_that(strstr(response, head) && strstr(response, body), "got %s", response);
}

TEST(a_handler_sees_the_request_and_sets_headers) {
    Rig rig;
    start(&rig);
    assert_response(send_request(&rig, "PATCH /team", "Content-Length: 5\r\n\r\nhello"),
                    "Retry-After: 7", "PATCH /team from 127.0.0.1: hello.");
    assert_response(
        send_request(&rig, "POST /",
                     "Transfer-Encoding: chunked\r\n\r\n2\r\nab\r\n1\r\nc\r\n0\r\n\r\n"),
        " 201 ", ": abc.");
    http_server_stop(rig.server);
}

TEST(a_body_has_a_limit) {
    Rig rig;
    start(&rig);
    char *full = string_format("Content-Length: %d\r\n\r\n%*s", HTTP_MAX_REQUEST_BODY,
                               HTTP_MAX_REQUEST_BODY, "end");
    char *announced = string_format("Content-Length: %d\r\n\r\n", HTTP_MAX_REQUEST_BODY + 1);
    char *chunked =
        string_format("Transfer-Encoding: chunked\r\n\r\n%x\r\n%*s\r\n1\r\nx\r\n0\r\n\r\n",
                      HTTP_MAX_REQUEST_BODY, HTTP_MAX_REQUEST_BODY, "");
    assert_response(send_request(&rig, "POST /", full), " 201 ", " end.");
    assert_response(send_request(&rig, "POST /", announced), " 413 ", "16384 bytes");
    assert_response(send_request(&rig, "POST /", chunked), " 413 ", "16384 bytes");
    free(full);
    free(announced);
    free(chunked);
    http_server_stop(rig.server);
}

TEST(a_request_that_another_thread_holds_delays_no_other) {
    Rig rig;
    start(&rig);
    int waiting = send_request(&rig, "POST /hold", "Content-Length: 4\r\n\r\nkept");
    sem_wait(&rig.is_held);
    assert_response(send_request(&rig, "GET /other", "\r\n"), " 201 ", "GET /other");
    echo(rig.held);
    assert_response(waiting, " 201 ", "POST /hold from 127.0.0.1: kept.");

    close(send_request(&rig, "GET /hold", "\r\n"));
    sem_wait(&rig.is_held);
    echo(rig.held);
    http_server_stop(rig.server);
}

TEST_GROUP(server, CASE(a_handler_sees_the_request_and_sets_headers), CASE(a_body_has_a_limit),
           CASE(a_request_that_another_thread_holds_delays_no_other))
