/* A longest path is hard to find and seldom needed, so we only ask if one is long enough. */
#include "bots/engine/solver/race.h"

#include "bots/engine/kit/cuts.h"
#include "bots/engine/kit/steps.h"

static bool greed_is_enough(Position alone, Square from, int steps) {
    for (; steps > 0; steps--) {
        Moves next = steps_by_fewest_exits(&alone, from, DEAD_ENDS_LAST);
        if (next.count == 0)
            return false;
        from = next.to[0];
        bitboard_remove(&alone.open, from);
    }
    return true;
}

static bool some_step_is_enough(Solver *solver, const Position *alone, Square from, int steps) {
    Moves next = steps_by_fewest_exits(alone, from, DEAD_ENDS_LAST);
    for (int i = 0; i < next.count; i++) {
        Bitboard rest = alone->open;
        bitboard_remove(&rest, next.to[i]);
        if (race_can_walk(solver, &rest, next.to[i], steps - 1))
            return true;
    }
    return false;
}

/* Narrows the bounds on the longest path until `steps` is on one side of them. */
static Bounds narrow(Solver *solver, const Position *alone, Square from, int steps, Bounds bounds) {
    if (greed_is_enough(*alone, from, steps))
        return (Bounds){(uint8_t)steps, bounds.high};
    int fillable = cuts_find(&alone->open, from).fillable;
    if (fillable < steps)
        return (Bounds){bounds.low, (uint8_t)fillable};
    return some_step_is_enough(solver, alone, from, steps)
               ? (Bounds){(uint8_t)steps, bounds.high}
               : (Bounds){bounds.low, (uint8_t)(steps - 1)};
}

bool race_can_walk(Solver *solver, const Bitboard *open, Square from, int steps) {
    if (steps <= 0)
        return true;
    Position alone = {.size = 0};
    int room = solver->kit->reach(open, from, &alone.open);
    if (room < steps || !budget_spend(&solver->budget))
        return false;
    ProofKey key = proof_key(&alone.open, from, from);
    Bounds bounds = {1, (uint8_t)room};
    proof_table_find(solver->table, &key, &bounds);
    if (bounds.low < steps && steps <= bounds.high) {
        uint64_t began_at = solver->budget.nodes;
        bounds = narrow(solver, &alone, from, steps, bounds);
        if (!budget_is_spent(&solver->budget))
            proof_table_store(solver->table, &key, bounds, solver->budget.nodes - began_at);
    }
    return steps <= bounds.low;
}

bool race_is_won(Solver *solver, const Position *position) {
    Square mover = position_mover(position), waiter = position_waiter(position);
    Bitboard ours, theirs;
    int our_most = solver->kit->reach(&position->open, mover, &ours);
    int their_most = solver->kit->reach(&position->open, waiter, &theirs);
    /* Whoever seems ahead tries to outlast the other's bound. Failing lowers their own. */
    while (!budget_is_spent(&solver->budget)) {
        if (our_most > their_most) {
            if (race_can_walk(solver, &ours, mover, their_most + 1))
                return true;
            our_most = their_most;
        } else {
            if (race_can_walk(solver, &theirs, waiter, our_most))
                return false;
            their_most = our_most - 1;
        }
    }
    return false;
}
