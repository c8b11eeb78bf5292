/*
 * The rules of the game, as pure functions on values. A position is the set of unvisited squares,
 * the two kings and the number of plies played. It is small enough to copy, so there is no undo. A
 * capture leaves both kings on one square.
 */
#pragma once

#include "referee/rules/bitboard.h"

typedef enum { SEAT_FIRST, SEAT_SECOND } Seat;

/* The longest game visits every square but the two starts, and then ends in a capture. */
enum { SEATS = 2, MAX_PLIES = MAX_SIZE * MAX_SIZE - 1 };

typedef struct {
    uint8_t size;
    Square starts[SEATS];
} Opening;

typedef struct {
    Bitboard open; /* on the board and never visited */
    Square kings[SEATS];
    uint8_t size;
    uint8_t plies;
} Position;

typedef struct {
    Square to[DIRECTIONS];
    int count;
} Moves;

typedef enum { MOVE_LEGAL, MOVE_OFF_BOARD, MOVE_NOT_ADJACENT, MOVE_VISITED } Legality;

static inline Seat seat_other(Seat seat) {
    return seat == SEAT_FIRST ? SEAT_SECOND : SEAT_FIRST;
}

static inline const char *seat_name(Seat seat) {
    return seat == SEAT_FIRST ? "first" : "second";
}

static inline Seat position_turn(const Position *position) {
    return position->plies % 2 ? SEAT_SECOND : SEAT_FIRST;
}

/* Where the king of the side to move stands, and where the other does. */
static inline Square position_mover(const Position *position) {
    return position->kings[position->plies % 2];
}

static inline Square position_waiter(const Position *position) {
    return position->kings[1 - position->plies % 2];
}

/* Has the king of the side to move just been taken? */
static inline bool position_is_captured(const Position *position) {
    return position->kings[SEAT_FIRST] == position->kings[SEAT_SECOND];
}

/* `to` must be a legal move. */
static inline Position position_after(Position before, Square to) {
    before.kings[before.plies++ % 2] = to;
    bitboard_remove(&before.open, to);
    return before;
}

Position position_start(Opening opening);
/* In direction order. None means that the game is over and the side to move has lost. */
Moves position_moves(const Position *position);
/* No king may have been captured yet. */
Legality position_judge(const Position *position, Point to);
/* How many unvisited neighbours a square has. */
static inline int position_exits(const Position *position, Square square) {
    static const uint8_t BITS_IN[8] = {0, 1, 1, 2, 1, 2, 2, 3};
    int exits = -bitboard_has(&position->open, square);
    /* Counts three bits in each of three rows. Each row is shifted left by one first, so that the
     * leftmost column has an empty neighbour. */
    for (unsigned step = 15; step <= 17; step++) {
        unsigned row = (square / 16U + step) % 16;
        unsigned bits = (uint16_t)(position->open.words[row / 4] >> row % 4 * 16);
        exits += BITS_IN[bits << 1 >> square % 16 & 7];
    }
    return exits;
}
