#include "referee/protocol/request.h"

#include <stdio.h>

/* The bar goes out as %7C because Java's server refuses it raw. */
#define SQUARE_FORMAT "%d%%7C%d"

Request request_ping(void) {
    return (Request){.kind = REQUEST_PING, .target = "/ping"};
}

Request request_start(Opening opening, Seat seat, uint32_t seed) {
    Request request = {.kind = REQUEST_START, .seed = seed};
    Square own = opening.starts[seat], other = opening.starts[seat_other(seat)];
    snprintf(request.target, sizeof request.target,
             "/start?y=" SQUARE_FORMAT "&o=" SQUARE_FORMAT "&g=%d", square_x(own), square_y(own),
             square_x(other), square_y(other), opening.size);
    return request;
}

Request request_play(Square opponent) {
    Request request = {.kind = REQUEST_PLAY};
    snprintf(request.target, sizeof request.target, "/play?m=" SQUARE_FORMAT, square_x(opponent),
             square_y(opponent));
    return request;
}

const char *request_path(RequestKind kind) {
    return kind == REQUEST_PING ? "/ping" : kind == REQUEST_START ? "/start" : "/play";
}
