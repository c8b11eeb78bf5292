/* Squares, and the eight steps between them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MIN_SIZE = 8, MAX_SIZE = 15, DIRECTIONS = 8 };

/*
 * A cell of a 16 x 16 grid, row by row from 1|1. No board reaches the last row or column, so a
 * step off any edge wraps round onto a cell that is never open, and needs no bounds check.
 */
typedef uint8_t Square;

/* A place as someone wrote it, which may be off the board. */
typedef struct {
    int x, y;
} Point;

typedef struct {
    char text[8];
} SquareName;

static inline Square square_at(int x, int y) {
    return (Square)((y - 1) * 16 + (x - 1));
}

static inline int square_x(Square square) {
    return square % 16 + 1;
}

static inline int square_y(Square square) {
    return square / 16 + 1;
}

/* Directions run counter-clockwise from 0, which is east. */
static inline Square square_step(Square from, int direction) {
    static const int OFFSETS[DIRECTIONS] = {1, 17, 16, 15, -1, -17, -16, -15};
    return (Square)(from + OFFSETS[direction]);
}

/* In king steps. */
static inline int square_distance(Square a, Square b) {
    int across = __builtin_abs(square_x(a) - square_x(b)),
        up = __builtin_abs(square_y(a) - square_y(b));
    return across > up ? across : up;
}

/* "x|y" */
SquareName square_name(Square square);
/* Reads "x|y", with spaces allowed around the numbers. Huge numbers are capped, not refused. */
bool point_parse(const char *text, Point *point);
bool point_is_on_board(Point point, int size);
/* Reads "x|y" if it is on the board. */
bool square_parse(const char *text, int size, Square *square);
