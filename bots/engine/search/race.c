/* Longest walks by branch and bound: the chambers ahead say how long a walk can still become. */
#include "bots/engine/search/race.h"

#include "base/memory.h"
#include "bots/engine/kit/cuts.h"
#include "bots/engine/kit/steps.h"

typedef struct {
    Position board; /* only its open squares count */
    Route best;
    Square first_step; /* of the walk in hand */
    int enough;        /* a walk this long ends the search */
    int64_t last_node;
    bool gave_up;
    Effort *effort;
} Hike;

static int fillable(const Bitboard *open, Square king, Effort *effort) {
    Cuts cuts = cuts_find(open, king);
    effort_spend_on_walk(effort, cuts.reachable);
    return cuts.fillable;
}

/* It never gives up before it has a step to offer. */
static bool is_worth_trying(Hike *hike, int promise) {
    if (promise <= hike->best.length || hike->best.length >= hike->enough)
        return false;
    hike->gave_up =
        hike->best.length > 0 && (hike->effort->is_spent || hike->effort->nodes >= hike->last_node);
    return !hike->gave_up;
}

/* No walk that begins with the `length` steps to `from` can be longer than `promise`. */
static void extend(Hike *hike, Square from, int length, int promise) {
    if (length > hike->best.length) {
        hike->best.length = length;
        hike->best.first_step = hike->first_step;
    }
    Bitboard *open = &hike->board.open;
    Moves steps = steps_by_fewest_exits(&hike->board, from, DEAD_ENDS_FIRST);
    int promises[DIRECTIONS] = {0};
    /* Steps that waste the least go first. Most often the first wastes nothing, and the promises
     * of the rest are never needed. */
    for (int wanted = promise; is_worth_trying(hike, wanted); wanted--) {
        for (int i = 0; i < steps.count && is_worth_trying(hike, wanted); i++) {
            bitboard_remove(open, steps.to[i]);
            if (!promises[i])
                promises[i] = length + 1 + fillable(open, steps.to[i], hike->effort);
            if (length == 0)
                hike->first_step = steps.to[i];
            if (LESSER(promises[i], promise) == wanted)
                extend(hike, steps.to[i], length + 1, wanted);
            bitboard_add(open, steps.to[i]);
        }
    }
}

static Route find_route(const Bitboard *open, Square king, int at_most, int enough,
                        int64_t allowance, Effort *effort) {
    Hike hike = {.board = {.open = *open},
                 .best = {.at_most = at_most},
                 .enough = enough,
                 .last_node = effort->nodes + LESSER(allowance, UNLIMITED - effort->nodes),
                 .effort = effort};
    extend(&hike, king, 0, at_most);
    if (!hike.gave_up && hike.best.length < enough)
        hike.best.at_most = hike.best.length;
    return hike.best;
}

Route race_longest_route(const Bitboard *open, Square king, int64_t allowance, Effort *effort) {
    int at_most = fillable(open, king, effort);
    return find_route(open, king, at_most, at_most, allowance, effort);
}

/* With walks of equal length, the mover runs out first. */
static RaceResult result_of(Route own, Route other) {
    if (own.length > other.at_most)
        return RACE_WON;
    return other.length >= own.at_most ? RACE_LOST : RACE_UNDECIDED;
}

RaceResult race_judge(const Position *position, int64_t allowance, Effort *effort) {
    const Bitboard *open = &position->open;
    Square kings[2] = {position_mover(position), position_waiter(position)};
    Route routes[2] = {{0}};
    for (int side = 0; side < 2; side++)
        routes[side].at_most = fillable(open, kings[side], effort);
    /* The favourite goes first: if it outwalks the other's bound, the other need not walk. */
    int favourite = routes[0].at_most <= routes[1].at_most;
    for (int i = 0; i < 2 && result_of(routes[0], routes[1]) == RACE_UNDECIDED; i++) {
        int side = favourite ^ i, enough = routes[!side].at_most + (side == 0);
        routes[side] =
            find_route(open, kings[side], routes[side].at_most, enough, allowance, effort);
    }
    return result_of(routes[0], routes[1]);
}
