#include "bots/engine/solver/node.h"

#include "base/memory.h"

typedef enum { UPRIGHT, LEVEL, RISING, FALLING, AXES } Axis;

static Square reflect(Square square, Axis axis, int size) {
    int x = square_x(square), y = square_y(square);
    switch (axis) {
    case UPRIGHT:
        return square_at(size + 1 - x, y);
    case LEVEL:
        return square_at(x, size + 1 - y);
    case RISING:
        return square_at(y, x);
    default:
        return square_at(size + 1 - y, size + 1 - x);
    }
}

static bool is_mirror(const Position *position, Axis axis) {
    for (int seat = 0; seat < SEATS; seat++)
        if (reflect(position->kings[seat], axis, position->size) != position->kings[seat])
            return false;
    for (Bitboard left = position->open; !bitboard_is_empty(&left);)
        if (!bitboard_has(&position->open,
                          reflect(bitboard_take_first(&left), axis, position->size)))
            return false;
    return true;
}

/* The axis must pass through both kings, so there is at most one. */
Square mirror_image(const Position *position, Square square) {
    for (Axis axis = 0; axis < AXES; axis++)
        if (is_mirror(position, axis))
            return reflect(square, axis, position->size);
    return square;
}

/* A node's promise is mostly its lead in territory. Tied squares favour the side to move. */
enum { TIE_WEIGHT = 1, REPLY_WEIGHT = 1, CERTAIN = 10000 };

static int promise_of(const Position *position, const Territory *land) {
    Square mover = position_mover(position);
    int replies = square_distance(mover, position_waiter(position)) > 2
                      ? position_exits(position, mover)
                      : kit_safe_moves(position).count;
    int lead = SQUARE_PROMISE * (land->nearer_count[0] - land->nearer_count[1]);
    if (replies == 0)
        return CERTAIN;
    /* A lead behind a wall is safe, and a level race goes to the side that has just moved. */
    if (!land->kings_can_meet)
        return 2 * lead + SQUARE_PROMISE;
    return lead - TIE_WEIGHT * land->tied_count - REPLY_WEIGHT * replies;
}

Node node_survey(const Kit *kit, const ProofTable *table, Position position) {
    Territory land;
    kit->territory(&position.open, position_waiter(&position), position_mover(&position), &land);
    for (size_t i = 0; i < COUNT_OF(position.open.words); i++)
        position.open.words[i] =
            land.nearer[0].words[i] | land.nearer[1].words[i] | land.tied.words[i];
    Node node = {.position = position,
                 .room = land.nearer_count[0] + land.nearer_count[1] + land.tied_count,
                 .promise = promise_of(&position, &land),
                 .is_sealed = !land.kings_can_meet};
    if (!node.is_sealed) {
        node.key =
            proof_key(table, &position.open, position_mover(&position), position_waiter(&position));
        proof_table_prefetch(table, node.key);
    }
    return node;
}

void children_insert(Children *children, int count, Node node) {
    Node *nodes = children->items;
    for (; count > 0 && nodes[count - 1].promise < node.promise; count--)
        nodes[count] = nodes[count - 1];
    nodes[count] = node;
}

/* With less room than this, looking for a mirror costs more than it saves. */
enum { ROOM_FOR_MIRRORS = 30 };

void node_expand(const Kit *kit, const ProofTable *table, const Node *node, Children *children) {
    const Position *position = &node->position;
    Moves safe = kit_safe_moves(position);
    children->count = 0;
    for (int i = 0; i < safe.count; i++)
        if (node->room < ROOM_FOR_MIRRORS || mirror_image(position, safe.to[i]) >= safe.to[i])
            children_insert(children, children->count++,
                            node_survey(kit, table, position_after(*position, safe.to[i])));
}
