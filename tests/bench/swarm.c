/*
 * Many bots in one process, for the benchmarks: swarm GROUP...
 * A group is COUNT:DELAY_MS:keep or COUNT:DELAY_MS:close, of reference bots, or with :random added.
 * It prints each bot's port, and serves until its standard input closes. Then it prints the median
 * and 99th percentile of the delays it gave.
 */
#include "base/memory.h"
#include "base/text.h"
#include "bots/bot.h"
#include "referee/rules/openings.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <uv.h>

typedef struct {
    uv_tcp_t listener; /* first */
    int delay_ms;
    bool keeps_alive, in_game, has_moved;
    Bot bot;
    Position position; /* with the opponent to move */
} Member;

typedef struct {
    uv_tcp_t socket; /* first */
    uv_timer_t timer;
    Member *member;
    char request[512], reply[192];
    size_t length;
    bool closes;
    Micros asked_at;
} Connection;

static LIST(Micros) delays;

static int number_after(const char *text, const char *mark) {
    const char *found = strstr(text, mark);
    return found ? (int)strtol(found + strlen(mark), NULL, 10) : 0;
}

static Square square_after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    return square_at(number_after(found, key), number_after(found, "%7C"));
}

static void start(Member *member, const char *request) {
    member->position =
        position_start((Opening){(uint8_t)number_after(request, "g="),
                                 {square_after(request, "o="), square_after(request, "y=")}});
    bot_begin_game(&member->bot, (uint64_t)number_after(request, "Kings-Seed: "));
    member->in_game = true;
    member->has_moved = false;
}

/* Outside a game any move will do: the baselines only want an answer. */
static Square play(Member *member, const char *request) {
    Square theirs = square_after(request, "m=");
    Position *position = &member->position;
    if (!member->in_game)
        return theirs;
    if (!member->has_moved && theirs == position_mover(position))
        *position = position_start((Opening){position->size, {position_waiter(position), theirs}});
    else
        *position = position_after(*position, theirs);
    Square move = bot_move(&member->bot, position);
    *position = position_after(*position, move);
    member->has_moved = true;
    return move;
}

static void free_connection(uv_handle_t *timer) {
    free(timer->data);
}

static void close_timer(uv_handle_t *socket) {
    uv_close((uv_handle_t *)&((Connection *)socket)->timer, free_connection);
}

static void hang_up(Connection *connection) {
    uv_timer_stop(&connection->timer);
    uv_close((uv_handle_t *)&connection->socket, close_timer);
}

static void send_reply(Connection *connection) {
    uv_buf_t buffer = uv_buf_init(connection->reply, (unsigned)strlen(connection->reply));
    uv_try_write((uv_stream_t *)&connection->socket, &buffer, 1);
    if (connection->closes)
        hang_up(connection);
}

static void on_delay_over(uv_timer_t *timer) {
    Connection *connection = timer->data;
    LIST_PUSH(&delays, clock_steady() - connection->asked_at);
    send_reply(connection);
}

static void answer(Connection *connection) {
    Member *member = connection->member;
    const char *request = connection->request;
    bool is_play = string_after(request, "GET /play");
    char body[48];
    if (string_after(request, "GET /start"))
        start(member, request);
    if (is_play)
        snprintf(body, sizeof body, "{\"m\":\"%s\"}", square_name(play(member, request)).text);
    else
        snprintf(body, sizeof body, "{\"ok\":true,\"keepalive\":%s}",
                 member->keeps_alive ? "true" : "false");
    connection->closes = strstr(request, "Connection: close");
    snprintf(connection->reply, sizeof connection->reply,
             "HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n%s\r\n%s", strlen(body),
             connection->closes ? "Connection: close\r\n" : "", body);
    if (!is_play || member->delay_ms == 0) {
        send_reply(connection);
        return;
    }
    connection->asked_at = clock_steady();
    uv_update_time(connection->timer.loop);
    uv_timer_start(&connection->timer, on_delay_over, (uint64_t)member->delay_ms, 0);
}

static void offer_buffer(uv_handle_t *socket, size_t suggested, uv_buf_t *buffer) {
    (void)suggested;
    Connection *connection = (Connection *)socket;
    *buffer = uv_buf_init(connection->request + connection->length,
                          (unsigned)(sizeof connection->request - 1 - connection->length));
}

static void on_read(uv_stream_t *socket, ssize_t length, const uv_buf_t *buffer) {
    (void)buffer;
    Connection *connection = (Connection *)socket;
    if (length < 0) {
        hang_up(connection);
        return;
    }
    connection->length += (size_t)length;
    connection->request[connection->length] = '\0';
    if (strstr(connection->request, "\r\n\r\n")) {
        connection->length = 0;
        answer(connection);
    }
}

static void on_connection(uv_stream_t *listener, int status) {
    (void)status;
    Connection *connection = NEW(Connection);
    connection->member = (Member *)listener;
    uv_tcp_init(listener->loop, &connection->socket);
    uv_timer_init(listener->loop, &connection->timer);
    connection->timer.data = connection;
    uv_accept(listener, (uv_stream_t *)&connection->socket);
    uv_read_start((uv_stream_t *)&connection->socket, offer_buffer, on_read);
}

static bool add_group(char *group) {
    int count, delay_ms;
    const char *count_text = strsep(&group, ":"), *delay_text = group ? strsep(&group, ":") : "";
    if (!number_parse_int(count_text, 1, 10000, &count) ||
        !number_parse_int(delay_text, 0, 60000, &delay_ms))
        return false;
    const char *style = group ? strsep(&group, ":") : "", *strategy = group ? group : "reference";
    Member *members = NEW_ARRAY(Member, count);
    for (Member *member = members; member < members + count; member++) {
        *member = (Member){.delay_ms = delay_ms, .keeps_alive = string_equals(style, "keep")};
        struct sockaddr_in address;
        uv_ip4_addr("127.0.0.1", 0, &address);
        if (!bot_open(&member->bot, strategy, &(Error){0}) ||
            uv_tcp_init(uv_default_loop(), &member->listener) != 0 ||
            uv_tcp_bind(&member->listener, (struct sockaddr *)&address, 0) != 0 ||
            uv_listen((uv_stream_t *)&member->listener, SOMAXCONN, on_connection) != 0)
            exit(EXIT_FAILURE);
        uv_tcp_getsockname(&member->listener, (struct sockaddr *)&address, &(int){sizeof address});
        printf("%d ", ntohs(address.sin_port));
    }
    uv_default_loop()->data = members;
    return true;
}

static void on_input(uv_poll_t *input, int status, int events) {
    (void)status, (void)events;
    uv_stop(input->loop);
}

static int by_value(const void *a, const void *b) {
    return COMPARE(*(const Micros *)a, *(const Micros *)b);
}

int main(int count, char **groups) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    signal(SIGPIPE, SIG_IGN);
    for (int i = 1; i < count; i++)
        if (!add_group(groups[i]))
            return EXIT_FAILURE;
    puts("");
    fflush(stdout);
    uv_poll_t input;
    uv_poll_init(uv_default_loop(), &input, 0);
    uv_poll_start(&input, UV_READABLE | UV_DISCONNECT, on_input);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    memory_sort(delays.items, delays.count, sizeof(Micros), by_value);
    if (delays.count > 0)
        printf("%lld %lld\n", (long long)delays.items[delays.count / 2],
               (long long)delays.items[delays.count - 1 - delays.count / 100]);
    return EXIT_SUCCESS;
}
