#include "referee/rules/position.h"

Position position_start(Opening opening) {
    Position position = {.open = bitboard_full(opening.size), .size = opening.size};
    for (int seat = 0; seat < SEATS; seat++) {
        position.kings[seat] = opening.starts[seat];
        bitboard_remove(&position.open, opening.starts[seat]);
    }
    return position;
}

static bool can_enter(const Position *position, Square square) {
    return bitboard_has(&position->open, square) || square == position_waiter(position);
}

Moves position_moves(const Position *position) {
    Moves moves = {.count = 0};
    if (position_is_captured(position))
        return moves;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square to = square_step(position_mover(position), direction);
        if (can_enter(position, to))
            moves.to[moves.count++] = to;
    }
    return moves;
}

Legality position_judge(const Position *position, Point to) {
    if (!point_is_on_board(to, position->size))
        return MOVE_OFF_BOARD;
    Square square = square_at(to.x, to.y);
    if (square_distance(position_mover(position), square) != 1)
        return MOVE_NOT_ADJACENT;
    return can_enter(position, square) ? MOVE_LEGAL : MOVE_VISITED;
}
