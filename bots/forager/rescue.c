#include "bots/forager/rescue.h"

static bool some_reply_corners(const Position *position, const Moves *replies) {
    for (int i = 0; i < replies->count; i++) {
        Position next = position_after(*position, replies->to[i]);
        if (kit_safe_moves(&next).count == 0)
            return true;
    }
    return false;
}

int rescue_fate(const Kit *kit, const Position *position, Square step) {
    Square other = position_waiter(position);
    if (square_distance(step, other) == 1)
        return FATE_CAPTURED;
    Position next = position_after(*position, step);
    Moves replies = kit_safe_moves(&next);
    if (replies.count == 0)
        return FATE_ALIVE;
    if (some_reply_corners(&next, &replies))
        return FATE_CORNERED;
    Territory territory;
    kit->territory(&next.open, step, other, &territory);
    /* With equal room the opponent runs out first, since it is to move. */
    int room = territory.nearer_count[0];
    return territory.kings_can_meet || room >= territory.nearer_count[1] ? FATE_ALIVE
                                                                         : FATE_SHUT_IN + room;
}

Square rescue_step(const Kit *kit, const Position *position, Square planned,
                   const double scores[256]) {
    int best_fate = rescue_fate(kit, position, planned);
    if (best_fate == FATE_ALIVE)
        return planned;
    Square best = planned;
    Moves moves = kit_safe_moves(position);
    for (int i = 0; i < moves.count; i++) {
        Square step = moves.to[i];
        int fate = rescue_fate(kit, position, step);
        if (fate > best_fate ||
            (fate == best_fate && best != planned && scores[step] > scores[best])) {
            best = step;
            best_fate = fate;
        }
    }
    return best;
}
