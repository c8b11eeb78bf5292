/* Positions for tests, drawn as text. */
#pragma once

#include "tests/unit/support.h"

/*
 * Rows from the top down to row 1, with a space between: A is the king to move, B the other, a dot
 * is open, and anything else is not. What is not drawn of the 8 x 8 board is not open either.
 */
static inline Position position_drawn(const char *drawing) {
    Position position = {.size = 8};
    int x = 1, y = 1;
    for (const char *mark = drawing; *mark; mark++)
        y += *mark == ' ';
    for (const char *mark = drawing; *mark; mark++) {
        if (*mark == '.')
            bitboard_add(&position.open, square_at(x, y));
        else if (*mark == 'A' || *mark == 'B')
            position.kings[*mark - 'A'] = square_at(x, y);
        y -= *mark == ' ';
        x = *mark == ' ' ? 1 : x + 1;
    }
    return position;
}

/* "1|2 2|1", by row and then by column. Caller frees. */
static inline char *moves_text(Moves moves) {
    Bitboard set = {{0}};
    Text text = {0};
    for (int i = 0; i < moves.count; i++)
        bitboard_add(&set, moves.to[i]);
    while (!bitboard_is_empty(&set))
        text_format(&text, "%s%s", text.length ? " " : "",
                    square_name(bitboard_take_first(&set)).text);
    return text_take(&text);
}
