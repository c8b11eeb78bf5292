#include "tests/unit/bots/boards.h"

#include "tests/unit/support.h"

Position boards_scattered(Rng *rng, double openness) {
    Position position = position_start(any_opening(rng));
    for (int square = 0; square <= UINT8_MAX; square++)
        if (rng_fraction(rng) >= openness)
            bitboard_remove(&position.open, (Square)square);
    return position;
}

static Square square_in_patch(Rng *rng, Point corner, int side) {
    int x = corner.x + rng_below(rng, side);
    return square_at(x, corner.y + rng_below(rng, side));
}

Position boards_patch(Rng *rng, int side, int open_squares) {
    Position position = {.size = MAX_SIZE};
    Point corner = {.x = 1 + rng_below(rng, MAX_SIZE - side + 1)};
    corner.y = 1 + rng_below(rng, MAX_SIZE - side + 1);
    while (square_distance(position.kings[SEAT_FIRST], position.kings[SEAT_SECOND]) < 2)
        FOR_ROWS (king, position.kings)
            *king = square_in_patch(rng, corner, side);
    while (bitboard_count(&position.open) < open_squares) {
        Square square = square_in_patch(rng, corner, side);
        if (!memchr(position.kings, square, sizeof position.kings))
            bitboard_add(&position.open, square);
    }
    position.plies = (uint8_t)rng_below(rng, 100);
    return position;
}

Position boards_cramped(Rng *rng, int room) {
    int side = 3 + rng_below(rng, 3), size = side + rng_below(rng, MAX_SIZE - side + 1);
    int left = 1 + rng_below(rng, size - side + 1), bottom = 1 + rng_below(rng, size - side + 1);
    Square patch[25] = {0};
    for (int i = 0; i < side * side; i++) {
        int place = rng_below(rng, i + 1);
        patch[i] = patch[place];
        patch[place] = square_at(left + i % side, bottom + i / side);
    }
    Position position = {
        .kings = {patch[0], patch[1]}, .size = (uint8_t)size, .plies = (uint8_t)rng_below(rng, 2)};
    for (int i = SEATS; i < LESSER(SEATS + room, side * side); i++)
        bitboard_add(&position.open, patch[i]);
    return position;
}

int boards_longest_walk(Bitboard open, Square king) {
    int longest = 0;
    bitboard_remove(&open, king);
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square to = square_step(king, direction);
        int length = bitboard_has(&open, to) ? 1 + boards_longest_walk(open, to) : 0;
        longest = GREATER(longest, length);
    }
    return longest;
}

bool boards_is_won(Position position) {
    Moves moves = position_moves(&position);
    if (is_among(moves, position_waiter(&position)))
        return true;
    for (int i = 0; i < moves.count; i++)
        if (!boards_is_won(position_after(position, moves.to[i])))
            return true;
    return false;
}
