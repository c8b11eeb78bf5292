/*
 * A tunnel carries one connection at a time, as raw bytes, over the link that a relay keeps open.
 * libcurl gets one end of a pair of local sockets, and we copy between the other end and the link.
 * So the same code reads a relayed reply and a direct one, and they cannot be judged differently.
 * Nothing is ever sent again: when a link is lost, its connection is reset.
 *
 * The link carries frames. Each has a letter for its kind, four bytes for its connection's number
 * and two for its length, high byte first, and then that many bytes. web/relay.py is the other end.
 */
#include "base/http/tunnel.h"

#include "base/memory.h"
#include "base/platform.h"
#include "base/text.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

/* A relay dials again every second, so this covers a lost link and a restart of ours. */
#define LINK_PATIENCE SECONDS(5)

enum {
    FRAME_OPEN = 'O',      /* to the relay: connect to the server */
    FRAME_DATA = 'D',      /* either way */
    FRAME_CLOSE = 'C',     /* either way: the connection has been closed in good order */
    FRAME_RESET = 'R',     /* from the relay: it has broken */
    FRAME_REFUSED = 'N',   /* from the relay: it could not be made */
    FRAME_HEARTBEAT = 'H', /* from the relay, and back. We also send one to greet a link */
    FRAME_REPLACED = 'X',  /* to the relay: another has taken over */
};

enum {
    HEAD_BYTES = 7,
    READ_BYTES = 16384,
    /* An honest relay stops at 160 KiB a request. One that floods us loses its link. */
    MAX_BYTES_A_REQUEST = 512 * 1024,
};

/* A socket that the loop watches: a link, or our end of the pair. */
typedef struct {
    uv_poll_t poll; /* first, so that a handle pointer is a Line pointer */
    Tunnel *tunnel;
    int socket;
    Text input;      /* the start of a frame */
    size_t received; /* since the latest request */
} Line;

struct Tunnel {
    uv_loop_t *loop;
    Line *link;
    Line *next_link;             /* a newer relay's, until it takes over */
    TokenHash relay, next_relay; /* whose those are, or last were; zero for nobody's */
    Micros awaited_until;        /* 0 until a missing link is first asked for */
    /* The connection: */
    int listener; /* until it has been accepted; otherwise -1 */
    Line *pair;
    int callers_end;
    uint32_t number;
    bool was_refused;
};

/* Lines. */

static void free_line(uv_handle_t *handle) {
    text_free(&((Line *)handle)->input);
    free(handle);
}

static void close_line(Line **line) {
    if (!*line)
        return;
    uv_close((uv_handle_t *)*line, free_line);
    close((*line)->socket);
    *line = NULL;
}

/* Closes the socket and gives NULL if the loop will not take it. */
static Line *open_line(Tunnel *tunnel, int socket, uv_poll_cb on_ready) {
    Line *line = NEW(Line);
    *line = (Line){.tunnel = tunnel, .socket = socket};
    if (uv_poll_init_socket(tunnel->loop, &line->poll, socket) == 0) {
        uv_poll_start(&line->poll, UV_READABLE, on_ready);
        return line;
    }
    close(socket);
    free(line);
    return NULL;
}

/* The kernel's buffers hold far more than we send, so a peer that lets them fill is gone. */
static bool send_all(int socket, const void *bytes, size_t length) {
    return send(socket, bytes, length, MSG_DONTWAIT | MSG_NOSIGNAL) == (ssize_t)length;
}

static bool send_frame(int socket, int kind, uint32_t number, const char *bytes, size_t length) {
    unsigned char frame[HEAD_BYTES + READ_BYTES] = {(unsigned char)kind};
    memcpy(frame + 1, &(uint32_t){htonl(number)}, sizeof(uint32_t));
    memcpy(frame + 5, &(uint16_t){htons((uint16_t)length)}, sizeof(uint16_t));
    memcpy(frame + HEAD_BYTES, bytes, length);
    return send_all(socket, frame, HEAD_BYTES + length);
}

/* The connection. */

static void stop_listening(Tunnel *tunnel) {
    if (tunnel->listener >= 0)
        close(tunnel->listener);
    tunnel->listener = -1;
}

/* After a plain close, half of a reply that has no declared length would pass for the whole. A
 * local socket is reset by closing it with bytes unread, so we send ourselves one. */
static void reset_connection(Tunnel *tunnel) {
    stop_listening(tunnel);
    if (!tunnel->pair)
        return;
    bool is_callers_end_open =
        recv(tunnel->pair->socket, &(char){0}, 1, MSG_PEEK) < 0 && errno == EAGAIN;
    if (is_callers_end_open)
        send_all(tunnel->callers_end, "", 1);
    close_line(&tunnel->pair);
}

/* By the next one, or by none. */
static void replace_link(Tunnel *tunnel) {
    reset_connection(tunnel);
    close_line(&tunnel->link);
    if (tunnel->next_link)
        tunnel->relay = tunnel->next_relay;
    tunnel->link = tunnel->next_link;
    tunnel->next_link = NULL;
    tunnel->awaited_until = 0;
}

static void tell_relay(Tunnel *tunnel, int kind, const char *bytes, size_t length) {
    if (!send_frame(tunnel->link->socket, kind, tunnel->number, bytes, length))
        replace_link(tunnel);
}

static void on_pair_ready(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events;
    Tunnel *tunnel = ((Line *)poll)->tunnel;
    char bytes[READ_BYTES];
    ssize_t length = recv(tunnel->pair->socket, bytes, sizeof bytes, 0);
    if (length > 0) {
        tunnel->link->received = 0;
        tell_relay(tunnel, FRAME_DATA, bytes, (size_t)length);
    } else if (length == 0 || errno != EAGAIN) {
        close_line(&tunnel->pair);
        tell_relay(tunnel, FRAME_CLOSE, "", 0);
    }
}

/* socketpair() would be simpler, but libcurl 7.88 connects even a socket that is connected. */
int tunnel_socket(Tunnel *tunnel, struct sockaddr *address, socklen_t *length) {
    reset_connection(tunnel);
    tunnel->was_refused = false;
    if (!tunnel->link) {
        errno = ENOTCONN;
        return -1;
    }
    tunnel->listener = platform_listen_locally(address, length);
    if (tunnel->listener < 0)
        return -1;
    tunnel->callers_end = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    return tunnel->callers_end;
}

bool tunnel_accept(Tunnel *tunnel) {
    if (tunnel->listener < 0)
        return true;
    int socket = platform_accept_own(tunnel->listener);
    stop_listening(tunnel);
    tunnel->pair = socket < 0 ? NULL : open_line(tunnel, socket, on_pair_ready);
    if (!tunnel->pair)
        return false;
    tunnel->number++;
    tell_relay(tunnel, FRAME_OPEN, "", 0);
    return true;
}

/* What a link brings. */

/* The whole frames that one read has brought. */
typedef struct {
    Text data;  /* of the present connection */
    int ending; /* the kind of frame that ended it, or 0 */
    bool has_heartbeat;
} Arrival;

/* False once the link has ended. */
static bool read_link(Line *link) {
    char bytes[READ_BYTES];
    while (link->received <= MAX_BYTES_A_REQUEST) {
        ssize_t length = recv(link->socket, bytes, sizeof bytes, 0);
        if (length <= 0)
            return length < 0 && errno == EAGAIN;
        text_append(&link->input, bytes, (size_t)length);
        link->received += (size_t)length;
    }
    return false;
}

static Arrival take_frames(Text *input, uint32_t connection) {
    Arrival arrival = {0};
    size_t used = 0;
    while (input->length - used >= HEAD_BYTES) {
        const char *frame = input->bytes + used;
        uint32_t number;
        uint16_t length;
        memcpy(&number, frame + 1, sizeof number);
        memcpy(&length, frame + 5, sizeof length);
        length = ntohs(length);
        if (input->length - used - HEAD_BYTES < length)
            break;
        used += HEAD_BYTES + (size_t)length;
        if (*frame == FRAME_HEARTBEAT)
            arrival.has_heartbeat = true;
        else if (ntohl(number) != connection || arrival.ending)
            continue;
        else if (*frame == FRAME_DATA)
            text_append(&arrival.data, frame + HEAD_BYTES, length);
        else
            arrival.ending =
                *frame == FRAME_CLOSE || *frame == FRAME_REFUSED ? *frame : FRAME_RESET;
    }
    if (used > 0) {
        Text rest = {0};
        text_append(&rest, input->bytes + used, input->length - used);
        text_free(input);
        *input = rest;
    }
    return arrival;
}

static void pass_on(Tunnel *tunnel, const Arrival *arrival) {
    const Text *data = &arrival->data;
    bool is_passed = !data->length || send_all(tunnel->pair->socket, data->bytes, data->length);
    tunnel->was_refused = arrival->ending == FRAME_REFUSED;
    if (is_passed && arrival->ending == FRAME_CLOSE) {
        close_line(&tunnel->pair);
    } else if (!is_passed || arrival->ending) {
        reset_connection(tunnel);
        send_frame(tunnel->link->socket, FRAME_CLOSE, tunnel->number, "", 0);
    }
}

static void serve_link(Line *link) {
    Tunnel *tunnel = link->tunnel;
    bool is_open = read_link(link);
    Arrival arrival = take_frames(&link->input, tunnel->number);
    if (link == tunnel->link && tunnel->pair)
        pass_on(tunnel, &arrival);
    text_free(&arrival.data);
    if (is_open && (!arrival.has_heartbeat || send_frame(link->socket, FRAME_HEARTBEAT, 0, "", 0)))
        return;
    if (link == tunnel->link)
        replace_link(tunnel);
    else
        close_line(&tunnel->next_link);
}

static void on_link_ready(uv_poll_t *poll, int status, int events) {
    (void)status, (void)events; /* after an error, the read fails too */
    serve_link((Line *)poll);
}

void tunnel_catch_up(Tunnel *tunnel) {
    if (tunnel->link)
        serve_link(tunnel->link);
}

/* Relays come and go. */

static void say_replaced(int socket) {
    send_frame(socket, FRAME_REPLACED, 0, "", 0);
}

static bool is_from(const TunnelLink *link, const TokenHash *relay) {
    return memcmp(&link->relay, relay, sizeof *relay) == 0;
}

/* After a restart of ours, nobody is known, and whichever relay dials first is taken. */
static bool is_welcome(const Tunnel *tunnel, const TunnelLink *link) {
    bool is_any_known = memcmp(&tunnel->relay, &(TokenHash){0}, sizeof tunnel->relay) != 0;
    return !is_any_known || link->is_first || is_from(link, &tunnel->relay) ||
           is_from(link, &tunnel->next_relay);
}

void tunnel_attach(Tunnel *tunnel, const TunnelLink *link) {
    /* A relay that dials again has given up its old link, even if we have not heard so. */
    tunnel_catch_up(tunnel);
    if (is_from(link, &tunnel->relay))
        replace_link(tunnel);
    if (!is_welcome(tunnel, link)) {
        say_replaced(link->socket);
        close(link->socket);
        return;
    }
    if (tunnel->next_link && !is_from(link, &tunnel->next_relay))
        say_replaced(tunnel->next_link->socket);
    close_line(&tunnel->next_link);
    setsockopt(link->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    send_frame(link->socket, FRAME_HEARTBEAT, 0, "", 0);
    tunnel->next_link = open_line(tunnel, link->socket, on_link_ready);
    tunnel->next_relay = link->relay;
    if (!tunnel->link)
        replace_link(tunnel);
}

void tunnel_hand_over(Tunnel *tunnel) {
    if (!tunnel->next_link)
        return;
    say_replaced(tunnel->link->socket);
    replace_link(tunnel);
}

bool tunnel_is_awaited(Tunnel *tunnel, Micros now) {
    tunnel_catch_up(tunnel);
    if (!tunnel->link && !tunnel->awaited_until)
        tunnel->awaited_until = now + LINK_PATIENCE;
    return !tunnel->link && now < tunnel->awaited_until;
}

bool tunnel_was_refused(const Tunnel *tunnel) {
    return tunnel->was_refused;
}

int tunnel_link_socket(const Tunnel *tunnel) {
    return tunnel->link ? tunnel->link->socket : -1;
}

Tunnel *tunnel_open(uv_loop_t *loop) {
    Tunnel *tunnel = NEW(Tunnel);
    *tunnel = (Tunnel){.loop = loop, .listener = -1};
    return tunnel;
}

void tunnel_close(Tunnel *tunnel) {
    close_line(&tunnel->next_link);
    replace_link(tunnel);
    free(tunnel);
}
