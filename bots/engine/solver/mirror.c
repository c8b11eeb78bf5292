#include "bots/engine/solver/mirror.h"

typedef enum { UPRIGHT, LEVEL, RISING, FALLING, AXES } Axis;

static Square reflect(Square square, Axis axis, int size) {
    int x = square_x(square), y = square_y(square);
    switch (axis) {
    case UPRIGHT:
        return square_at(size + 1 - x, y);
    case LEVEL:
        return square_at(x, size + 1 - y);
    case RISING:
        return square_at(y, x);
    default:
        return square_at(size + 1 - y, size + 1 - x);
    }
}

static bool is_mirror(const Position *position, Axis axis) {
    for (int seat = 0; seat < SEATS; seat++)
        if (reflect(position->kings[seat], axis, position->size) != position->kings[seat])
            return false;
    for (Bitboard left = position->open; !bitboard_is_empty(&left);)
        if (!bitboard_has(&position->open,
                          reflect(bitboard_take_first(&left), axis, position->size)))
            return false;
    return true;
}

/* Two kings lie on one line, so there is one mirror at most. */
Square mirror_image(const Position *position, Square square) {
    for (Axis axis = 0; axis < AXES; axis++)
        if (is_mirror(position, axis))
            return reflect(square, axis, position->size);
    return square;
}
