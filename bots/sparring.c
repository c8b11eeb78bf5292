/*
 * `sparring` is the opponent in the exam of `kings check`. A shallow alpha-beta search tries to
 * corner the other king, so that its only moves are next to ours. That shows how the examined bot
 * behaves when it has no safe move.
 */
#include "bots/strategy.h"

#include "base/memory.h"

enum { DEPTH = 6, WON = 1000 };

/* Room close at hand: the open squares two steps away, counted once for each way to them. */
static int elbow_room(const Position *position, Square king) {
    int room = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++)
        if (bitboard_has(&position->open, square_step(king, direction)))
            room += position_exits(position, square_step(king, direction));
    return room;
}

/* For the side to move. The partner is to move when the depth left is even. */
static int worth(const Position *position, int depth, int alpha, int beta) {
    Moves moves = kit_safe_moves(position);
    /* Trapping the other king would show nothing, so it is worth less than cornering it. */
    if (moves.count == 0)
        return depth % 2 && position_moves(position).count == 0 ? -WON / 2 : -WON - depth;
    if (depth == 0)
        return elbow_room(position, position_mover(position)) -
               2 * elbow_room(position, position_waiter(position)) -
               3 * square_distance(position_mover(position), position_waiter(position));
    for (int i = 0; i < moves.count && alpha < beta; i++) {
        Position next = position_after(*position, moves.to[i]);
        int value = -worth(&next, depth - 1, -beta, -alpha);
        alpha = GREATER(alpha, value);
    }
    return alpha;
}

static Square choose(Turn *turn) {
    Moves moves = kit_safe_moves(&turn->position);
    Square best = position_moves(&turn->position).to[0];
    int best_value = -2 * WON;
    for (int i = 0; i < moves.count; i++) {
        Position next = position_after(turn->position, moves.to[i]);
        /*
         * Noise varies the games. It depends only on the seed and the move, so one Bot can play
         * many games at once.
         */
        int noise =
            (int)(hash_number(turn->rng->seed, (uint64_t)next.plies << 8 | moves.to[i]) % 8);
        int value = noise - worth(&next, DEPTH - 1, -2 * WON, 2 * WON);
        if (value > best_value) {
            best_value = value;
            best = moves.to[i];
        }
    }
    return best;
}

const Strategy STRATEGY_SPARRING = {
    .name = "sparring",
    .summary = "The partner in kings check: tries to corner the opponent",
    .is_a_tool = true,
    .choose = choose,
};
