/* Tarjan's depth-first search, which finds the chambers between the cuts as it goes. */
#include "bots/engine/kit/cuts.h"

#include "base/memory.h"

typedef struct {
    Bitboard area;      /* the open squares, and the king's */
    uint8_t order[256]; /* of first visit, from 1 */
    int visited;
    Cuts cuts;
} Walk;

/* What lies below a square in the search tree. */
typedef struct {
    int earliest; /* the first-visited square that any of it touches */
    int chamber;  /* its squares that are in one chamber with the square's parent */
    int beyond;   /* the best chain of chambers behind any of those */
} Subtree;

static Subtree visit(Walk *walk, Square square) {
    int order = ++walk->visited;
    walk->order[square] = (uint8_t)order;
    Subtree own = {.earliest = order, .chamber = 1};
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square next = square_step(square, direction);
        if (!bitboard_has(&walk->area, next))
            continue;
        if (walk->order[next]) {
            own.earliest = LESSER(own.earliest, walk->order[next]);
            continue;
        }
        Subtree below = visit(walk, next);
        if (below.earliest >= order) {
            bitboard_add(&walk->cuts.points, square);
            own.beyond = GREATER(own.beyond, below.chamber + below.beyond);
        } else {
            own.earliest = LESSER(own.earliest, below.earliest);
            own.chamber += below.chamber;
            own.beyond = GREATER(own.beyond, below.beyond);
        }
    }
    return own;
}

Cuts cuts_find(const Bitboard *open, Square from) {
    Walk walk = {.area = *open};
    bitboard_add(&walk.area, from);
    walk.cuts.fillable = visit(&walk, from).beyond;
    bitboard_remove(&walk.cuts.points, from);
    walk.cuts.point_count = bitboard_count(&walk.cuts.points);
    walk.cuts.reachable = walk.visited - 1;
    return walk.cuts;
}
