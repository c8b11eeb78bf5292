/*
 * Sequences of replies, through a real socket and libcurl to the verdict. The bot is a listener on
 * loopback in this process. The input is its replies, with a line of four equals signs between
 * them. A reply's first byte says which request it answers, and whether the bot then closes the
 * connection.
 */
#include "tests/fuzz/targets.h"

#include "base/http/channel.h"
#include "base/memory.h"
#include "referee/game/verdict.h"

#include <signal.h>
#include <string.h>

static const char SEPARATOR[] = "\n====\n";

enum { TIMEOUT_MS = 20, MOST_REPLIES = 8, ONE_READ = 16 * 1024 };

static struct {
    uv_tcp_t listener;
    HttpClient *client;
    char *url;
    Input reply;
    bool closes;
    int verdicts;
} rig;

static void free_handle(uv_handle_t *handle) {
    free(handle);
}

static void offer_buffer(uv_handle_t *connection, size_t suggested, uv_buf_t *buffer) {
    (void)connection, (void)suggested;
    static char bytes[ONE_READ];
    *buffer = uv_buf_init(bytes, sizeof bytes);
}

static void on_request(uv_stream_t *connection, ssize_t length, const uv_buf_t *request) {
    (void)request;
    if (length > 0) {
        uv_buf_t reply = uv_buf_init((char *)rig.reply.bytes, (unsigned)rig.reply.length);
        uv_try_write(connection, &reply, 1);
    }
    if (length < 0 || (length > 0 && rig.closes))
        uv_close((uv_handle_t *)connection, free_handle);
}

static void on_connection(uv_stream_t *listener, int status) {
    REQUIRE(status == 0);
    uv_tcp_t *connection = NEW(uv_tcp_t);
    uv_tcp_init(listener->loop, connection);
    REQUIRE(uv_accept(listener, (uv_stream_t *)connection) == 0);
    uv_read_start((uv_stream_t *)connection, offer_buffer, on_request);
}

static void open_rig(void) {
    struct sockaddr_in address;
    signal(SIGPIPE, SIG_IGN);
    uv_ip4_addr("127.0.0.1", 0, &address);
    uv_tcp_init(uv_default_loop(), &rig.listener);
    REQUIRE(uv_tcp_bind(&rig.listener, (struct sockaddr *)&address, 0) == 0);
    REQUIRE(uv_listen((uv_stream_t *)&rig.listener, SOMAXCONN, on_connection) == 0);
    uv_tcp_getsockname(&rig.listener, (struct sockaddr *)&address, &(int){sizeof address});
    rig.url = string_format("http://127.0.0.1:%d", ntohs(address.sin_port));
    rig.client = http_client_open(uv_default_loop(), (HttpOptions){0});
}

static void on_reply(void *context, const Reply *reply) {
    const Request *request = context;
    rig.verdicts++;
    REQUIRE(reply->length <= REPLY_LIMIT_BYTES + ONE_READ && reply->body[reply->length] == '\0');
    if (reply_is_our_fault(reply))
        return;
    Fault fault = verdict_on_greeting(request->kind, reply, &(Greeting){0});
    REQUIRE(fault.detail || (reply->delivery == DELIVERY_WHOLE && reply->status / 100 == 2));
    free(fault.detail);
}

/* Cuts the next reply off the input. */
static Input next_reply(Input *input) {
    size_t length = 0, mark = strlen(SEPARATOR);
    while (length < input->length &&
           (length + mark > input->length || memcmp(input->bytes + length, SEPARATOR, mark) != 0))
        length++;
    Input reply = {input->bytes, length};
    size_t used = LESSER(length + mark, input->length);
    *input = (Input){input->bytes + used, input->length - used};
    return reply;
}

void fuzz_client(Input input) {
    if (!rig.client)
        open_rig();
    Channel *channel = channel_open(rig.client, rig.url);
    for (int i = 0; i < MOST_REPLIES && input.length > 0; i++) {
        rig.reply = next_reply(&input);
        int choice = take(&rig.reply, 8);
        Request request = choice & 1 ? request_play(square_at(1, 1)) : request_ping();
        channel_keep_alive(channel, choice & 2);
        rig.closes = !(choice & 4);
        rig.verdicts = 0;
        Call call = {request.target, .limit = MILLISECONDS(TIMEOUT_MS),
                     .may_repeat = !(choice & 1)};
        channel_send(channel, &call, on_reply, &request);
        while (rig.verdicts == 0)
            uv_run(uv_default_loop(), UV_RUN_ONCE);
        REQUIRE(rig.verdicts == 1);
        if (!channel_is_idle(channel))
            channel_hang_up(channel);
    }
    channel_close(channel);
    rig.reply = (Input){"", 0};
    uv_run(uv_default_loop(), UV_RUN_NOWAIT);
}
