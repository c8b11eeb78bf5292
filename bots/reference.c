/* The algorithm of KingChessBot, which won in 2015. It must stay the same move for move. */
#include "bots/strategy.h"

#include "base/memory.h"

enum { EAST, NORTH_EAST, NORTH, NORTH_WEST, WEST, SOUTH_WEST, SOUTH, SOUTH_EAST };

/* Lower is better. A capture, which beats them all, never gets this far. */
static int rank(const Position *position, Square to) {
    static const int BY_EXITS[] = {5, 3, 2, 1};
    if (square_distance(to, position_waiter(position)) == 1)
        return 4;
    int exits = position_exits(position, to);
    return BY_EXITS[LESSER(exits, 3)];
}

static int heading(Square from, Square toward) {
    static const int BY_SIGNS[3][3] = {
        {SOUTH_WEST, WEST, NORTH_WEST}, {SOUTH, EAST, NORTH}, {SOUTH_EAST, EAST, NORTH_EAST}};
    return BY_SIGNS[COMPARE(square_x(toward), square_x(from)) + 1]
                   [COMPARE(square_y(toward), square_y(from)) + 1];
}

static Square choose(Turn *turn) {
    /* Eighths of a turn from the heading, in the order they are tried. */
    static const int FAN[DIRECTIONS] = {0, 1, -1, 2, -2, 3, -3, 4};
    const Position *position = &turn->position;
    Square from = position_mover(position), best = from;
    int ahead = heading(from, position_waiter(position));
    int spin = ahead == SOUTH_EAST || ahead <= NORTH ? 1 : -1, best_rank = 6;
    for (int i = 0; i < DIRECTIONS && best_rank > 1; i++) {
        Square to = square_step(from, (ahead + spin * FAN[i] + DIRECTIONS) % DIRECTIONS);
        int own_rank = bitboard_has(&position->open, to) ? rank(position, to) : best_rank;
        if (own_rank < best_rank) {
            best_rank = own_rank;
            best = to;
        }
    }
    return best;
}

const Strategy STRATEGY_REFERENCE = {
    .name = "reference",
    .summary = "The 2015 winner: heads for the opponent over squares with many exits",
    .choose = choose,
};
