#include "base/http/tunnel.h"
#include "referee/rules/rng.h"
#include "tests/unit/support.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    uv_loop_t loop;
    Tunnel *tunnel;
} Bench;

static void open_bench(Bench *bench) {
    uv_loop_init(&bench->loop);
    bench->tunnel = tunnel_open(&bench->loop);
}

static void close_bench(Bench *bench) {
    tunnel_close(bench->tunnel);
    uv_run(&bench->loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&bench->loop), 0);
}

/* Gives the relay's end of the link. */
static int dial(Bench *bench, const char *relay, bool is_first) {
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends), 0);
    tunnel_attach(bench->tunnel, &(TunnelLink){ends[0], token_hash(relay), is_first});
    return ends[1];
}

static int connect_through(Bench *bench) {
    struct sockaddr address;
    socklen_t length;
    int socket = tunnel_socket(bench->tunnel, &address, &length);
    assert_int_equal(connect(socket, &address, length), 0);
    assert_true(tunnel_accept(bench->tunnel));
    return socket;
}

/* The kind of each frame that has come, none of which may have data, and a dot for the end. */
static char *hear(int link) {
    Text kinds = {0};
    char head[7];
    ssize_t length;
    while ((length = read(link, head, sizeof head)) > 0)
        text_append(&kinds, head, 1);
    text_add(&kinds, length == 0 ? "." : "");
    return text_take(&kinds);
}

static void add_frame(Text *frames, char kind, int number, const char *bytes, int length) {
    char head[] = {kind, 0, 0, 0, (char)number, (char)(length >> 8), (char)length};
    text_append(frames, head, sizeof head);
    text_append(frames, bytes, (size_t)length);
}

TEST(a_connection_gets_its_own_bytes_and_ending_however_the_frames_are_cut) {
    Rng rng = rng_seeded(1);
    Bench bench;
    open_bench(&bench);
    int link = dial(&bench, "relay", true);
    for (int number = 1; number <= 100; number++) {
        int socket = connect_through(&bench);
        Text frames = {0}, sent = {0};
        char bytes[2400], ending = "CRN?"[rng_below(&rng, 4)];
        for (int i = 0; i < 8; i++) {
            int length = rng_below(&rng, 300), is_stale = rng_below(&rng, 2);
            for (int at = 0; at < length; at++)
                bytes[at] = (char)rng_below(&rng, 256);
            add_frame(&frames, is_stale && i % 2 ? 'C' : 'D', number - is_stale, bytes, length);
            text_append(&sent, bytes, is_stale ? 0 : (size_t)length);
        }
        add_frame(&frames, ending, number, "", 0);
        add_frame(&frames, 'D', number, "late", 4);
        for (size_t at = 0, piece; at < frames.length; at += piece) {
            piece = 1 + (size_t)rng_below(&rng, (int)(frames.length - at));
            assert_int_equal(write(link, frames.bytes + at, piece), piece);
            tunnel_catch_up(bench.tunnel);
        }
        if (sent.length > 0) {
            assert_int_equal(recv(socket, bytes, sizeof bytes, MSG_DONTWAIT), sent.length);
            assert_memory_equal(bytes, sent.bytes, sent.length);
        }
        int trouble = recv(socket, bytes, 1, MSG_DONTWAIT) == 0 ? 0 : errno;
        assert_int_equal(trouble, ending == 'C' ? 0 : ECONNRESET);
        assert_int_equal(tunnel_was_refused(bench.tunnel), ending == 'N');
        free(hear(link));
        text_free(&frames);
        text_free(&sent);
        close(socket);
    }
    close_bench(&bench);
    close(link);
}

TEST(a_newer_relay_takes_over_between_games_and_for_good) {
    Bench bench;
    open_bench(&bench);
    int old = dial(&bench, "old", true), mistake = dial(&bench, "mistake", true);
    close(mistake);
    uv_run(&bench.loop, UV_RUN_NOWAIT);
    int again = dial(&bench, "old", false);
    assert_owned_string(hear(old), "H.");

    int new = dial(&bench, "new", true);
    close(connect_through(&bench));
    assert_owned_string(hear(again), "HO");
    tunnel_hand_over(bench.tunnel);
    assert_owned_string(hear(again), "X.");

    int late = dial(&bench, "old", false);
    assert_owned_string(hear(late), "X.");
    close(connect_through(&bench));
    assert_owned_string(hear(new), "HO");
    close_bench(&bench);
    close(old), close(again), close(new), close(late);
}

TEST(a_missing_link_is_awaited_for_five_seconds_each_time) {
    Bench bench;
    open_bench(&bench);
    for (Micros start = SECONDS(1); start < SECONDS(100); start += SECONDS(50)) {
        assert_true(tunnel_is_awaited(bench.tunnel, start));
        assert_true(tunnel_is_awaited(bench.tunnel, start + SECONDS(4)));
        assert_false(tunnel_is_awaited(bench.tunnel, start + SECONDS(5)));
        int link = dial(&bench, "relay", false);
        assert_false(tunnel_is_awaited(bench.tunnel, start));
        close(link);
    }
    close_bench(&bench);
}

TEST_GROUP(tunnel, CASE(a_connection_gets_its_own_bytes_and_ending_however_the_frames_are_cut),
           CASE(a_newer_relay_takes_over_between_games_and_for_good),
           CASE(a_missing_link_is_awaited_for_five_seconds_each_time))
