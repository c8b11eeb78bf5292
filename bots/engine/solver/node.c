#include "bots/engine/solver/node.h"

#include "base/memory.h"

#include <string.h>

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

/*
 * A number is stored in a byte, as a float's exponent and the first two bits of its fraction. That
 * runs from 2^-24 to 2^40. Only 0 is stored as 0, and the last byte stands for all that is larger.
 */
enum { DROPPED_BITS = 21, BYTE_ZERO = (127 - 24) * 4, HUGE_BYTE = UINT8_MAX };

static uint8_t byte_of(float number) {
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    int byte = (int)((bits + (1 << DROPPED_BITS) - 1) >> DROPPED_BITS) - BYTE_ZERO;
    return number == 0 ? 0 : (uint8_t)GREATER(1, LESSER(byte, HUGE_BYTE));
}

static float number_of(uint8_t byte) {
    uint32_t bits = (uint32_t)(byte + BYTE_ZERO) << DROPPED_BITS;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

/* A number that was too large to store is no guide, and could send the search round in circles. */
bool node_find(const ProofTable *table, const Node *node, ProofNumbers *numbers) {
    Bounds bytes;
    if (node->is_sealed || !proof_table_find(table, node->key, &bytes))
        return false;
    if (bytes.low == 0 || bytes.high == 0)
        *numbers = numbers_proven(bytes.low == 0);
    else if (bytes.low < HUGE_BYTE && bytes.high < HUGE_BYTE)
        *numbers = (ProofNumbers){number_of(bytes.low), number_of(bytes.high)};
    else
        return false;
    return true;
}

Value node_value(const ProofTable *table, const Node *node) {
    ProofNumbers numbers;
    return node_find(table, node, &numbers) ? numbers_value(numbers) : VALUE_UNKNOWN;
}

void node_store(ProofTable *table, const Node *node, ProofNumbers numbers, int64_t nodes) {
    if (numbers_value(numbers) != VALUE_UNKNOWN || node_value(table, node) == VALUE_UNKNOWN)
        proof_table_store(table, node->key, (Bounds){byte_of(numbers.win), byte_of(numbers.loss)},
                          nodes);
}
