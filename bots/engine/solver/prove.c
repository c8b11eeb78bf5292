/*
 * Depth-first search. A step next to the other king loses at once, so only safe moves are tried,
 * no capture ever comes up, and a king with no safe move has lost.
 */
#include "bots/engine/solver/prove.h"

#include "bots/engine/solver/mirror.h"
#include "bots/engine/solver/order.h"
#include "bots/engine/solver/race.h"

/* With less room than this, looking for a mirror costs more than it saves. */
enum { ROOM_FOR_MIRRORS = 30 };

static bool is_won(Solver *solver, const Node *node);

static ProofKey key_of(const Position *position) {
    return proof_key(&position->open, position_mover(position), position_waiter(position));
}

static Value recall(const Solver *solver, const Node *node) {
    ProofKey key = key_of(&node->position);
    Bounds wins;
    if (node->is_sealed || !proof_table_find(solver->table, &key, &wins))
        return VALUE_UNKNOWN;
    return wins.low ? VALUE_WIN : VALUE_LOSS;
}

static bool has_earlier_image(const Node *node, const Node *child) {
    Square to = position_waiter(&child->position);
    return node->room >= ROOM_FOR_MIRRORS && mirror_image(&node->position, to) < to;
}

/* Drops the moves that need no search. True if the table knows that one of them wins. */
static bool sift(const Solver *solver, const Node *node, Children *children) {
    for (int i = 0; i < children->count; i++) {
        ProofKey key = key_of(&children->items[i].position);
        proof_table_prefetch(solver->table, &key);
    }
    int kept = 0;
    for (int i = 0; i < children->count; i++) {
        Value value = recall(solver, &children->items[i]);
        if (value == VALUE_LOSS)
            return true;
        if (value == VALUE_UNKNOWN && !has_earlier_image(node, &children->items[i]))
            children->items[kept++] = children->items[i];
    }
    children->count = kept;
    return false;
}

static bool has_winning_move(Solver *solver, const Node *node) {
    Children children;
    order_expand(solver, &node->position, &children);
    if (sift(solver, node, &children))
        return true;
    order_refine(solver, node->room, &children);
    for (int i = 0; i < children.count; i++)
        if (!is_won(solver, &children.items[i]))
            return true;
    return false;
}

static bool is_won(Solver *solver, const Node *node) {
    if (!budget_spend(&solver->budget))
        return false;
    if (node->is_sealed)
        return race_is_won(solver, &node->position);
    uint64_t began_at = solver->budget.nodes;
    bool won = has_winning_move(solver, node);
    ProofKey key = key_of(&node->position);
    if (!budget_is_spent(&solver->budget))
        proof_table_store(solver->table, &key, (Bounds){won, won}, solver->budget.nodes - began_at);
    return won;
}

Value prove_value(Solver *solver, const Position *position) {
    if (position_is_captured(position))
        return VALUE_LOSS;
    if (square_distance(position_mover(position), position_waiter(position)) == 1)
        return VALUE_WIN;
    Node node = order_survey(solver, *position);
    Value known = recall(solver, &node);
    if (known != VALUE_UNKNOWN)
        return known;
    bool won = is_won(solver, &node);
    if (budget_is_spent(&solver->budget))
        return VALUE_UNKNOWN;
    return won ? VALUE_WIN : VALUE_LOSS;
}
