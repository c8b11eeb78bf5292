#include "bots/flood/filters.h"

#include "base/memory.h"
#include "bots/engine/kit/cuts.h"
#include "bots/flood/filler.h"
#include "bots/flood/rays.h"

#include <limits.h>

static bool is_contested(const Kit *kit, const Position *position) {
    return !kit_is_sealed(kit, position);
}

/* For as long as it takes to walk from a corner to the centre, unless the kings meet first. */
static bool is_early(const Kit *kit, const Position *position) {
    return position->plies < position->size - 2 && is_contested(kit, position) &&
           square_distance(position_mover(position), position_waiter(position)) > 3;
}

static int safety(const Kit *kit, const Position *position, Square to) {
    (void)kit;
    return square_distance(to, position_waiter(position)) > 1;
}

/* Moves into one area tie, since each leaves all the rest of it within reach. */
static int area(const Kit *kit, const Position *position, Square to) {
    Position next = position_after(*position, to);
    return kit->reach(&next.open, to, &(Bitboard){{0}});
}

static int filling(const Kit *kit, const Position *position, Square to) {
    (void)kit;
    return filler_score(&position->open, to);
}

/* Our share is what the other king can no longer reach, once `to` is taken. */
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

const Filter FILTER_SAFE = {NULL, safety};
const Filter FILTER_LARGEST_AREA = {NULL, area};
const Filter FILTER_FILL = {kit_is_sealed, filling};
const Filter FILTER_CUT_OFF = {is_contested, lead_by_cutting_off};
const Filter FILTER_CENTRE = {is_early, centrality};
const Filter FILTER_TERRITORY = {is_contested, half_squares_won};
const Filter FILTER_RAYS = {NULL, lead_in_sight};

Moves filter_apply(const Filter *filter, const Kit *kit, const Position *position, Moves moves) {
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
