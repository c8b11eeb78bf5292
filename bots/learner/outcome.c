#include "bots/learner/outcome.h"

Outcome outcome_infer(const Position *last) {
    Moves replies = position_moves(last);
    if (replies.count == 0)
        return OUTCOME_WON;
    /* A reply that captures or traps is one we are never told of, so take it that it was played. */
    for (int i = 0; i < replies.count; i++) {
        Position next = position_after(*last, replies.to[i]);
        if (position_moves(&next).count == 0)
            return OUTCOME_LOST;
    }
    return OUTCOME_UNKNOWN;
}
