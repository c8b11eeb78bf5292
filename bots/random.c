/* The floor of the field: it captures, avoids being captured, and otherwise wanders. */
#include "bots/strategy.h"

static Square choose(Turn *turn) {
    Moves safe = {.count = 0};
    for (int i = 0; i < turn->moves.count; i++)
        if (square_distance(turn->moves.to[i], position_waiter(&turn->position)) > 1)
            safe.to[safe.count++] = turn->moves.to[i];
    const Moves *choices = safe.count > 0 ? &safe : &turn->moves;
    return choices->to[rng_below(turn->rng, choices->count)];
}

const Strategy STRATEGY_RANDOM = {
    .name = "random",
    .summary = "Captures if it can, and else picks any move that is not next to the opponent",
    .settings = {{"seed", "mixed with each game's Kings-Seed", 0, INT32_MAX, 0}},
    .choose = choose,
};
