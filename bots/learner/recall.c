#include "bots/learner/recall.h"

static bool take_out(Moves *moves, Square to) {
    for (int i = 0; i < moves->count; i++)
        if (moves->to[i] == to) {
            moves->to[i] = moves->to[--moves->count];
            return true;
        }
    return false;
}

Moves recall_moves(const Entry *entry, Moves allowed) {
    Moves untried = allowed;
    TriedMove best = {0};
    /* Keys can collide, so a remembered move counts only if it is allowed here. */
    for (int i = entry ? entry->count : 0; i-- > 0;)
        if (take_out(&untried, entry->moves[i].to))
            best = entry->moves[i];
    return best.score > 0 || untried.count == 0 ? (Moves){{best.to}, 1} : untried;
}
