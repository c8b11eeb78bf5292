#include "bots/engine/solver/order.h"

#include "base/memory.h"

/* Promise is mostly a lead in territory. A tied square leans to the side that moves next. */
enum { SQUARE_WEIGHT = 4, TIE_WEIGHT = 1, REPLY_WEIGHT = 1, CERTAIN = 10000 };
/* One ply of looking ahead for each so many squares of room, beyond the first few. */
enum { ROOM_WITHOUT_LOOKAHEAD = 20, ROOM_FOR_A_PLY = 5, MAX_LOOKAHEAD = 8 };

static int promise_of(const Position *position, const Territory *land) {
    int replies = kit_safe_moves(position).count;
    int lead = SQUARE_WEIGHT * (land->nearer_count[0] - land->nearer_count[1]);
    if (replies == 0)
        return CERTAIN;
    /* A lead behind a wall is safe, and a level race goes to the side that has just moved. */
    if (!land->kings_can_meet)
        return 2 * lead + SQUARE_WEIGHT;
    return lead - TIE_WEIGHT * land->tied_count - REPLY_WEIGHT * replies;
}

Node order_survey(const Solver *solver, Position position) {
    Territory land;
    solver->kit->territory(&position.open, position_waiter(&position), position_mover(&position),
                           &land);
    for (size_t i = 0; i < COUNT_OF(position.open.words); i++)
        position.open.words[i] =
            land.nearer[0].words[i] | land.nearer[1].words[i] | land.tied.words[i];
    return (Node){.position = position,
                  .room = land.nearer_count[0] + land.nearer_count[1] + land.tied_count,
                  .promise = promise_of(&position, &land),
                  .is_sealed = !land.kings_can_meet};
}

/* Puts a node among the first `count`, which are in order. */
static void insert(Node *nodes, int count, Node node) {
    for (; count > 0 && nodes[count - 1].promise < node.promise; count--)
        nodes[count] = nodes[count - 1];
    nodes[count] = node;
}

void order_expand(const Solver *solver, const Position *position, Children *children) {
    Moves safe = kit_safe_moves(position);
    for (int i = 0; i < safe.count; i++)
        insert(children->items, i, order_survey(solver, position_after(*position, safe.to[i])));
    children->count = safe.count;
}

/* The node's promise after `depth` more plies, by alpha-beta. */
static int look_ahead(Solver *solver, const Node *node, int depth, int low, int high) {
    if (depth == 0 || node->is_sealed || !budget_spend(&solver->budget))
        return node->promise;
    Children replies;
    order_expand(solver, &node->position, &replies);
    int worst = CERTAIN;
    for (int i = 0; i < replies.count && worst > low; i++) {
        int promise = -look_ahead(solver, &replies.items[i], depth - 1, -LESSER(high, worst), -low);
        worst = LESSER(worst, promise);
    }
    return worst;
}

void order_refine(Solver *solver, int room, Children *children) {
    int depth = LESSER((room - ROOM_WITHOUT_LOOKAHEAD) / ROOM_FOR_A_PLY, MAX_LOOKAHEAD);
    if (depth <= 0 || children->count < 2)
        return;
    int best = -CERTAIN;
    for (int i = 0; i < children->count; i++) {
        Node child = children->items[i];
        /* A move far below the best need not be scored exactly. */
        child.promise = look_ahead(solver, &child, depth, best - 2 * SQUARE_WEIGHT, CERTAIN);
        best = GREATER(best, child.promise);
        insert(children->items, i, child);
    }
}
