#include "bots/learner/guess.h"

/* A move's weight is the product of one from each row. */
typedef struct {
    int by_exits[DIRECTIONS]; /* of the square it enters */
    int by_approach[3];       /* to the other king: nearer, as near, farther */
} StageWeights;

/* First make for open ground and the opponent, then keep room, and at last waste none of it. */
static const StageWeights WEIGHTS[STAGES] = {
    [STAGE_EARLY] = {{1, 4, 8, 16, 32, 48, 64, 96}, {4, 2, 1}},
    [STAGE_MIDDLE] = {{1, 8, 32, 64, 96, 96, 96, 96}, {2, 2, 1}},
    [STAGE_LATE] = {{1, 48, 96, 96, 64, 48, 32, 32}, {1, 1, 1}},
};

Stage guess_stage(const Position *position) {
    int squares = position->size * position->size;
    if (position->plies < squares / 6)
        return STAGE_EARLY;
    return position->plies < squares / 2 ? STAGE_MIDDLE : STAGE_LATE;
}

int guess_weight(const Position *position, Square to) {
    const StageWeights *weights = &WEIGHTS[guess_stage(position)];
    Square other = position_waiter(position);
    int retreat = square_distance(to, other) - square_distance(position_mover(position), other);
    return weights->by_exits[position_exits(position, to)] * weights->by_approach[retreat + 1];
}

Square guess_move(const Position *position, const Moves *moves, Rng *rng) {
    Square chosen = moves->to[0];
    /* Each move in turn takes over with its share of the weight so far. */
    for (int i = 0, total = 0; i < moves->count; i++) {
        int weight = guess_weight(position, moves->to[i]);
        total += weight;
        if (rng_below(rng, total) < weight)
            chosen = moves->to[i];
    }
    return chosen;
}
