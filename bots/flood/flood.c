/* The method of a light-cycle contest's winner: each filter passes its ties to the next. */
#include "base/memory.h"
#include "bots/flood/filters.h"
#include "bots/strategy.h"

static const Filter *const CHAIN[] = {
    &FILTER_SAFE,   &FILTER_LARGEST_AREA, &FILTER_FILL, &FILTER_CUT_OFF,
    &FILTER_CENTRE, &FILTER_TERRITORY,    &FILTER_RAYS,
};

static Square choose(Turn *turn) {
    Moves moves = position_moves(&turn->position);
    for (size_t i = 0; i < COUNT_OF(CHAIN) && moves.count > 1; i++)
        moves = filter_apply(CHAIN[i], turn->kit, &turn->position, moves);
    return moves.to[0];
}

const Strategy STRATEGY_FLOOD = {
    .name = "flood",
    .summary = "A chain of filters: takes territory, then fills it without splitting it",
    .choose = choose,
};
