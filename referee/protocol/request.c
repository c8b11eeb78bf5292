#include "referee/protocol/request.h"

#include <stdio.h>

/* The bar goes out as %7C because Java's server refuses it raw. */
#define SQUARE_FORMAT "%d%%7C%d"

Request request_ping(void) {
    return (Request){.kind = REQUEST_PING, .target = "/ping"};
}

Request request_start(const Position *position, Seat seat, uint32_t seed) {
    Request request = {.kind = REQUEST_START, .seed = seed};
    Square own = position->kings[seat], other = position->kings[seat_other(seat)];
    char *end = request.target, *limit = request.target + sizeof request.target;
    end +=
        snprintf(end, sizeof request.target, "/start?y=" SQUARE_FORMAT "&o=" SQUARE_FORMAT "&g=%d",
                 square_x(own), square_y(own), square_x(other), square_y(other), position->size);
    const char *separator = "&v=";
    for (Bitboard board = bitboard_full(position->size);
         position->plies > 0 && !bitboard_is_empty(&board);) {
        Square square = bitboard_take_first(&board);
        if (square == own || square == other || bitboard_has(&position->open, square))
            continue;
        end += snprintf(end, (size_t)(limit - end), "%s" SQUARE_FORMAT, separator, square_x(square),
                        square_y(square));
        separator = ",";
    }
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
