#include "bots/engine/kit/kit.h"

#include "base/memory.h"

const Kit *kit_best(void) {
    return kit_avx2() ? kit_avx2() : &KIT_PORTABLE;
}

Moves kit_safe_moves(const Position *position) {
    Moves safe = {.count = 0};
    Square from = position_mover(position), other = position_waiter(position);
    bool is_close = square_distance(from, other) <= 2;
#pragma GCC unroll 8
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square to = square_step(from, direction);
        safe.to[safe.count] = to;
        safe.count +=
            bitboard_has(&position->open, to) && !(is_close && square_distance(to, other) <= 1);
    }
    return safe;
}

Moves kit_safest_moves(const Position *position) {
    Moves safe = kit_safe_moves(position);
    return safe.count ? safe : position_moves(position);
}

bool kit_is_sealed(const Kit *kit, const Position *position) {
    Territory land;
    kit->territory(&position->open, position_mover(position), position_waiter(position), &land);
    return !land.kings_can_meet;
}

/* Tarjan's depth-first search for articulation points. It also measures the chambers between. */
typedef struct {
    Bitboard area;      /* the open squares, and the king's */
    uint8_t order[256]; /* of first visit, from 1 */
    int visited;
    Cuts cuts;
} CutSearch;

/* What lies below a square in the search tree. */
typedef struct {
    int earliest; /* the first-visited square that any of it touches */
    int chamber;  /* its squares that are in one chamber with the square's parent */
    int beyond;   /* the best chain of chambers behind any of those */
} Subtree;

static Subtree visit(CutSearch *search, Square square) {
    int order = ++search->visited;
    search->order[square] = (uint8_t)order;
    Subtree own = {.earliest = order, .chamber = 1};
#pragma GCC unroll 8
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square next = square_step(square, direction);
        if (!bitboard_has(&search->area, next))
            continue;
        if (search->order[next]) {
            own.earliest = LESSER(own.earliest, search->order[next]);
            continue;
        }
        Subtree below = visit(search, next);
        if (below.earliest >= order) {
            bitboard_add(&search->cuts.points, square);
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
    CutSearch search = {.area = *open};
    bitboard_add(&search.area, from);
    search.cuts.fillable = visit(&search, from).beyond;
    bitboard_remove(&search.cuts.points, from);
    search.cuts.point_count = bitboard_count(&search.cuts.points);
    search.cuts.reachable = search.visited - 1;
    return search.cuts;
}
