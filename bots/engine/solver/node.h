/* Positions as the solver sees them, and the moves between them. */
#pragma once

#include "bots/engine/kit/kit.h"
#include "bots/engine/proofs.h"

/* The kings are not next to each other. */
typedef struct {
    Position position; /* squares that neither king can reach are not open */
    int room;          /* the number of open squares */
    int promise;       /* a guess at how good it is for the side that has just moved */
    bool is_sealed;
    ProofKey key; /* unless it is sealed, since a race is not stored */
} Node;

typedef struct {
    Node items[DIRECTIONS];
    int count;
} Children;

/* The promise of a lead of one square. */
enum { SQUARE_PROMISE = 4 };

/* Also starts fetching its part of the table, which will soon be looked at. */
Node node_survey(const Kit *kit, const ProofTable *table, Position position);
/*
 * The nodes that the safe moves lead to, by falling promise. Of two moves that are mirror images,
 * one may be left out.
 */
void node_expand(const Kit *kit, const ProofTable *table, const Node *node, Children *children);
/* Puts a node among the first `count`, which are in order of falling promise. */
void children_insert(Children *children, int count, Node node);

/* The move that led to a node. */
static inline Square node_move(const Node *node) {
    return position_waiter(&node->position);
}

/* The square itself if the position is not symmetric. */
Square mirror_image(const Position *position, Square square);
