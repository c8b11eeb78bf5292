/* Positions as the solver sees them, the moves between them, and what its table holds on each. */
#pragma once

#include "bots/engine/kit/kit.h"
#include "bots/engine/proofs.h"
#include "referee/rules/proof.h"

#include <math.h>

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

/* The effort that it should take to prove that the side to move wins, and that it loses. */
typedef struct {
    float win, loss;
} ProofNumbers;

static inline ProofNumbers numbers_proven(bool is_won) {
    return is_won ? (ProofNumbers){0, INFINITY} : (ProofNumbers){INFINITY, 0};
}

static inline Value numbers_value(ProofNumbers numbers) {
    return numbers.win == 0 ? VALUE_WIN : numbers.loss == 0 ? VALUE_LOSS : VALUE_UNKNOWN;
}

/* Leaves `numbers` alone if the table has none. Those of an open node come back rounded up. */
bool node_find(const ProofTable *table, const Node *node, ProofNumbers *numbers);
Value node_value(const ProofTable *table, const Node *node);
/* `nodes` is what they cost. The numbers of an open node do not replace a proof. */
void node_store(ProofTable *table, const Node *node, ProofNumbers numbers, int64_t nodes);
