/* `random` is the weakest bot: it picks any move that does not let the opponent capture it. */
#include "bots/strategy.h"

static Square choose(Turn *turn) {
    Moves moves = kit_safest_moves(&turn->position);
    return moves.to[rng_below(turn->rng, moves.count)];
}

const Strategy STRATEGY_RANDOM = {
    .name = "random",
    .summary = "Captures if it can, and else picks any move that is not next to the opponent",
    .settings = {SEED_SETTING},
    .choose = choose,
};
