#include "base/http/channel.h"
#include "tests/unit/support.h"

#include <unistd.h>

static void never_called(void *context, const Reply *reply) {
    (void)context;
    fail_at(HERE, "a reply came, with delivery %d", reply->delivery);
}

static void hang_up(uv_idle_t *idle) {
    channel_hang_up(idle->data);
}

static void count_poll(uv_handle_t *handle, void *polls) {
    *(int *)polls += handle->type == UV_POLL && uv_is_active(handle);
}

/* Its queue is full, so a connection to it stays in the making. */
static int listen_without_room(int sockets[2]) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr *generic = (struct sockaddr *)&address;
    sockets[0] = socket(AF_INET, SOCK_STREAM, 0);
    sockets[1] = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(sockets[0], generic, sizeof address), 0);
    assert_int_equal(listen(sockets[0], 0), 0);
    assert_int_equal(getsockname(sockets[0], generic, &(socklen_t){sizeof address}), 0);
    assert_int_equal(connect(sockets[1], generic, sizeof address), 0);
    return ntohs(address.sin_port);
}

/* libuv aborts if it is to begin watching a descriptor that has been closed. */
TEST(a_connection_that_is_dropped_in_the_making_is_no_longer_watched) {
    int sockets[2], polls = 0;
    char *url = string_format("http://127.0.0.1:%d", listen_without_room(sockets));
    uv_loop_t loop;
    uv_loop_init(&loop);
    HttpClient *client = http_client_open(&loop, (HttpOptions){0});
    Channel *channel = channel_open(client, url);
    /* In one turn of the loop: libcurl's timer connects, this hangs up, and then libuv polls. */
    uv_idle_t idle = {.data = channel};
    uv_idle_init(&loop, &idle);
    uv_idle_start(&idle, hang_up);
    channel_send(channel, &(Call){"/ping", .limit = SECONDS(60)}, never_called, NULL);
    uv_run(&loop, UV_RUN_ONCE);
    uv_walk(&loop, count_poll, &polls);
    assert_int_equal(polls, 0);
    uv_close((uv_handle_t *)&idle, NULL);
    channel_close(channel);
    http_client_close(client);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&loop), 0);
    close(sockets[0]);
    close(sockets[1]);
    free(url);
}

TEST_GROUP(channel, CASE(a_connection_that_is_dropped_in_the_making_is_no_longer_watched))
