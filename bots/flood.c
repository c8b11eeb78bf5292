/*
 * `flood` uses the method of a light-cycle contest's winner: a chain of filters. Each filter scores
 * the moves that are left and passes those that tie for best to the next. CHAIN lists them in
 * order.
 *
 * While the kings can meet, the filters compete for territory. Once they cannot, the filler tries
 * to use up the king's area in as many moves as possible. It treats the area as a graph, in which
 * each articulation point (a "cut") is a place where squares may be lost.
 */
#include "base/memory.h"
#include "bots/strategy.h"

#include <limits.h>

enum { LOOKAHEAD = 2 };

/*
 * Each weight outweighs all smaller ones. Squares count most, or the filler would get rid of a cut
 * by abandoning what lies behind it. Exits count least, and keep the king along the walls.
 */
enum { PER_EXIT = 1, PER_CUT = 16, PER_SQUARE = PER_CUT * 256 * LOOKAHEAD };

/* The score of the best line of `moves` moves that begins with `to`. */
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

/* How good it is for a lone king to step onto the open square `to`. Higher is better. */
static int filler_score(const Bitboard *open, Square to) {
    int exits = position_exits(&(Position){.open = *open}, to);
    return line_score(*open, to, LOOKAHEAD) - PER_EXIT * exits;
}

/* Counts the open squares that can be seen from `from` in the eight directions. */
static int rays_cast(const Bitboard *open, Square from) {
    int seen = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (Square at = square_step(from, direction); bitboard_has(open, at);
             at = square_step(at, direction))
            seen++;
    return seen;
}

static bool is_contested(const Kit *kit, const Position *position) {
    return !kit_is_sealed(kit, position);
}

/* The opening lasts about as long as a walk to the centre, or until the kings come close. */
static bool is_early(const Kit *kit, const Position *position) {
    return position->plies < position->size - 2 && is_contested(kit, position) &&
           square_distance(position_mover(position), position_waiter(position)) > 3;
}

static int safety(const Kit *kit, const Position *position, Square to) {
    (void)kit;
    return square_distance(to, position_waiter(position)) > 1;
}

/* All moves into the same area tie, since each leaves the rest of that area within reach. */
static int area(const Kit *kit, const Position *position, Square to) {
    Position next = position_after(*position, to);
    return kit->reach(&next.open, to, &(Bitboard){{0}});
}

static int filling(const Kit *kit, const Position *position, Square to) {
    (void)kit;
    return filler_score(&position->open, to);
}

/* By how much our area is the larger, if `to` seals the kings off from each other; else 0. */
static int lead_by_cutting_off(const Kit *kit, const Position *position, Square to) {
    Bitboard rest = position_after(*position, to).open, theirs;
    int their_share = kit->reach(&rest, position_waiter(position), &theirs);
    for (size_t i = 0; i < COUNT_OF(rest.words); i++)
        rest.words[i] &= ~theirs.words[i];
    int our_share = cuts_find(&rest, to).fillable;
    return GREATER(our_share - their_share, 0);
}

/* In half squares, since the centre of an even board lies between four. */
static int centrality(const Kit *kit, const Position *position, Square to) {
    (void)kit;
    int across = 2 * square_x(to) - position->size - 1, up = 2 * square_y(to) - position->size - 1;
    return -(across * across + up * up);
}

/* A square that we reach first counts 2, and one that both kings reach together counts 1. */
static int half_squares_won(const Kit *kit, const Position *position, Square to) {
    Position next = position_after(*position, to);
    Territory territory;
    kit->territory(&next.open, to, position_waiter(position), &territory);
    return 2 * territory.nearer_count[0] + territory.tied_count;
}

static int lead_in_sight(const Kit *kit, const Position *position, Square to) {
    (void)kit;
    Position next = position_after(*position, to);
    return rays_cast(&next.open, to) - rays_cast(&next.open, position_waiter(position));
}

typedef struct {
    bool (*applies)(const Kit *kit, const Position *position); /* NULL for always */
    int (*score)(const Kit *kit, const Position *position, Square to);
} Filter;

enum {
    FILTER_SAFE,
    FILTER_LARGEST_AREA,
    FILTER_FILL,
    FILTER_CUT_OFF,
    FILTER_CENTRE,
    FILTER_TERRITORY,
    FILTER_RAYS
};

static const Filter CHAIN[] = {
    [FILTER_SAFE] = {NULL, safety},
    [FILTER_LARGEST_AREA] = {NULL, area},
    [FILTER_FILL] = {kit_is_sealed, filling},
    [FILTER_CUT_OFF] = {is_contested, lead_by_cutting_off},
    [FILTER_CENTRE] = {is_early, centrality},
    [FILTER_TERRITORY] = {is_contested, half_squares_won},
    [FILTER_RAYS] = {NULL, lead_in_sight},
};

/* The moves that tie for best, in their order; all of them if the filter does not apply. */
static Moves filter_apply(const Filter *filter, const Kit *kit, const Position *position,
                          Moves moves) {
    if (filter->applies && !filter->applies(kit, position))
        return moves;
    Moves kept = {.count = 0};
    int best = INT_MIN;
    for (int i = 0; i < moves.count; i++) {
        int score = filter->score(kit, position, moves.to[i]);
        if (score > best) {
            best = score;
            kept.count = 0;
        }
        if (score == best)
            kept.to[kept.count++] = moves.to[i];
    }
    return kept;
}

static Square choose(Turn *turn) {
    Moves moves = position_moves(&turn->position);
    for (size_t i = 0; i < COUNT_OF(CHAIN) && moves.count > 1; i++)
        moves = filter_apply(&CHAIN[i], turn->kit, &turn->position, moves);
    return moves.to[0];
}

const Strategy STRATEGY_FLOOD = {
    .name = "flood",
    .summary = "A chain of filters: takes territory, then fills it without splitting it",
    .choose = choose,
};
