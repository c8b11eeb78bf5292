#include "tests/unit/bots/solver/naive.h"

bool naive_is_won(Position position) {
    Moves moves = position_moves(&position);
    for (int i = 0; i < moves.count; i++)
        if (moves.to[i] == position_waiter(&position))
            return true;
    for (int i = 0; i < moves.count; i++)
        if (!naive_is_won(position_after(position, moves.to[i])))
            return true;
    return false;
}

Position naive_position(Rng *rng, int room) {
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

Position position_drawn(const char *rows) {
    int size = (int)strcspn(rows, " ");
    Position position = {.size = (uint8_t)size};
    for (int i = 0; rows[i]; i++) {
        Square square = square_at(i % (size + 1) + 1, size - i / (size + 1));
        if (rows[i] == '.')
            bitboard_add(&position.open, square);
        else if (rows[i] == 'X' || rows[i] == 'O')
            position.kings[rows[i] == 'O'] = square;
    }
    return position;
}

char *moves_text(const Moves *moves) {
    Text text = {0};
    for (int i = 0; i < moves->count; i++)
        text_format(&text, "%s%s", i ? " " : "", square_name(moves->to[i]).text);
    return text_take(&text);
}
