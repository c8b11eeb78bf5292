/* The order in which a search for a long walk tries its steps. */
#pragma once

#include "referee/rules/position.h"

typedef enum { DEAD_ENDS_FIRST, DEAD_ENDS_LAST } DeadEnds;

/* Warnsdorff's rule: a square with few ways in is best taken while it can be. */
static inline Moves steps_by_fewest_exits(const Position *board, Square from, DeadEnds dead_ends) {
    Moves steps = {.count = 0};
    int ranks[DIRECTIONS];
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square to = square_step(from, direction);
        if (!bitboard_has(&board->open, to))
            continue;
        int exits = position_exits(board, to), place = steps.count++;
        int rank = exits == 0 && dead_ends == DEAD_ENDS_LAST ? DIRECTIONS : exits;
        for (; place > 0 && ranks[place - 1] > rank; place--) {
            ranks[place] = ranks[place - 1];
            steps.to[place] = steps.to[place - 1];
        }
        ranks[place] = rank;
        steps.to[place] = to;
    }
    return steps;
}
