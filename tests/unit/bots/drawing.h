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

/* "2|1 1|2". Caller frees. */
static inline char *moves_text(Moves moves) {
    Text text = {0};
    for (int i = 0; i < moves.count; i++)
        text_format(&text, "%s%s", i ? " " : "", square_name(moves.to[i]).text);
    return text_take(&text);
}

/* The same, by row and then by column, for moves whose order does not matter. */
static inline char *moves_text_sorted(Moves moves) {
    Bitboard set = {{0}};
    for (int i = 0; i < moves.count; i++)
        bitboard_add(&set, moves.to[i]);
    Moves sorted = {.count = 0};
    while (!bitboard_is_empty(&set))
        sorted.to[sorted.count++] = bitboard_take_first(&set);
    return moves_text(sorted);
}
