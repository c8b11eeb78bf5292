/* The area is a graph, and each articulation point in it is a place where squares may be lost. */
#include "bots/flood/filler.h"

#include "base/memory.h"
#include "bots/engine/kit/cuts.h"

enum { LOOKAHEAD = 2 };

/*
 * Each outweighs all below it. Squares come first, since the cheapest way to be rid of a cut is to
 * abandon what lies behind it. Exits come last, and keep the king to the walls.
 */
enum { PER_EXIT = 1, PER_CUT = 16, PER_SQUARE = PER_CUT * 256 * LOOKAHEAD };

/* Of the best line of so many moves that begins with `to`. */
static int line_score(Bitboard open, Square to, int moves) {
    bitboard_remove(&open, to);
    Cuts cuts = cuts_find(&open, to);
    int rest = moves == 1 ? PER_SQUARE * cuts.fillable : 0;
    for (int direction = 0; moves > 1 && direction < DIRECTIONS; direction++) {
        Square next = square_step(to, direction);
        int score = bitboard_has(&open, next) ? line_score(open, next, moves - 1) : 0;
        rest = GREATER(rest, score);
    }
    return PER_SQUARE - PER_CUT * cuts.point_count + rest;
}

int filler_score(const Bitboard *open, Square to) {
    int exits = position_exits(&(Position){.open = *open}, to);
    return line_score(*open, to, LOOKAHEAD) - PER_EXIT * exits;
}
