/*
 * A depth-first proof search over wins and losses. A step next to the other king loses at once, so
 * only safe moves are tried: no capture ever comes up, and a king with no safe move has lost.
 *
 * Four things keep the tree small. A transposition table (proofs.h) holds what is proven. Of two
 * moves that are mirror images, only one is searched. Moves are ordered by a guess at territory,
 * which affects the time taken and never the answer. And once the kings are sealed off, the
 * position is decided as a race between two longest paths (path.h).
 */
#include "bots/engine/solver.h"

#include <assert.h>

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

/*
 * The mirror image of a square, or the square itself if the position is not symmetric. The axis
 * must pass through both kings, so there is at most one.
 */
static Square mirror_image(const Position *position, Square square) {
    for (Axis axis = 0; axis < AXES; axis++)
        if (is_mirror(position, axis))
            return reflect(square, axis, position->size);
    return square;
}

/* A position as the search sees it. The kings are not next to each other. */
typedef struct {
    Position position; /* squares that neither king can reach are not open */
    int room;          /* the number of open squares */
    int promise;       /* a heuristic score, for the side that has just moved */
    bool is_sealed;
} Node;

typedef struct {
    Node items[DIRECTIONS];
    int count;
} Children;

/* A node's promise is mostly its lead in territory. Tied squares favour the side to move. */
enum { SQUARE_WEIGHT = 4, TIE_WEIGHT = 1, REPLY_WEIGHT = 1, CERTAIN = 10000 };
/* Move ordering looks one ply ahead for every few squares of room, beyond the first 20. */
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

static Node order_survey(const Solver *solver, Position position) {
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

/* Inserts a node among the first `count`, which are sorted by falling promise. */
static void insert(Node *nodes, int count, Node node) {
    for (; count > 0 && nodes[count - 1].promise < node.promise; count--)
        nodes[count] = nodes[count - 1];
    nodes[count] = node;
}

/* The nodes that the safe moves lead to, the most promising first. */
static void order_expand(const Solver *solver, const Position *position, Children *children) {
    Moves safe = kit_safe_moves(position);
    for (int i = 0; i < safe.count; i++)
        insert(children->items, i, order_survey(solver, position_after(*position, safe.to[i])));
    children->count = safe.count;
}

/* The node's promise after `depth` more plies, by alpha-beta. */
static int look_ahead(Solver *solver, const Node *node, int depth, int low, int high) {
    if (depth == 0 || node->is_sealed || solver->budget.is_spent)
        return node->promise;
    budget_spend(&solver->budget, 1);
    Children replies;
    order_expand(solver, &node->position, &replies);
    int worst = CERTAIN;
    for (int i = 0; i < replies.count && worst > low; i++) {
        int promise = -look_ahead(solver, &replies.items[i], depth - 1, -LESSER(high, worst), -low);
        worst = LESSER(worst, promise);
    }
    return worst;
}

/* Sorts them again by a shallow search: deeper with more room, where a bad order costs more. */
static void order_refine(Solver *solver, int room, Children *children) {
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

/* Does the side to move win a sealed position? The exact longest paths are seldom needed. */
static bool race_is_won(Solver *solver, const Position *position) {
    Square mover = position_mover(position), waiter = position_waiter(position);
    Bitboard ours, theirs;
    int our_most = solver->kit->reach(&position->open, mover, &ours);
    int their_most = solver->kit->reach(&position->open, waiter, &theirs);
    /* The king with the higher bound tries to outlast the other's. Failing lowers its own. */
    while (!solver->budget.is_spent) {
        if (our_most > their_most) {
            if (path_exists(&ours, mover, their_most + 1, solver->kit, solver->table,
                            &solver->budget))
                return true;
            our_most = their_most;
        } else {
            if (path_exists(&theirs, waiter, our_most, solver->kit, solver->table, &solver->budget))
                return false;
            their_most = our_most - 1;
        }
    }
    return false;
}

/* With less room than this, looking for a mirror costs more than it saves. */
enum { ROOM_FOR_MIRRORS = 30 };

static bool is_won(Solver *solver, const Node *node);

static ProofKey key_of(const Position *position) {
    return proof_key(&position->open, position_mover(position), position_waiter(position));
}

static Value look_up(const Solver *solver, const Node *node) {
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
static bool prune_children(const Solver *solver, const Node *node, Children *children) {
    for (int i = 0; i < children->count; i++) {
        ProofKey key = key_of(&children->items[i].position);
        proof_table_prefetch(solver->table, &key);
    }
    int kept = 0;
    for (int i = 0; i < children->count; i++) {
        Value value = look_up(solver, &children->items[i]);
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
    if (prune_children(solver, node, &children))
        return true;
    order_refine(solver, node->room, &children);
    for (int i = 0; i < children.count; i++)
        if (!is_won(solver, &children.items[i]))
            return true;
    return false;
}

static bool is_won(Solver *solver, const Node *node) {
    budget_spend(&solver->budget, 1);
    if (solver->budget.is_spent)
        return false;
    if (node->is_sealed)
        return race_is_won(solver, &node->position);
    int64_t began_at = solver->budget.nodes;
    bool won = has_winning_move(solver, node);
    ProofKey key = key_of(&node->position);
    if (!solver->budget.is_spent)
        proof_table_store(solver->table, &key, (Bounds){won, won}, solver->budget.nodes - began_at);
    return won;
}

/* Unknown only if the budget is spent. Asking again carries on from what the table has kept. */
static Value solver_value(Solver *solver, const Position *position) {
    if (position_is_captured(position))
        return VALUE_LOSS;
    if (square_distance(position_mover(position), position_waiter(position)) == 1)
        return VALUE_WIN;
    Node node = order_survey(solver, *position);
    Value known = look_up(solver, &node);
    if (known != VALUE_UNKNOWN)
        return known;
    bool won = is_won(solver, &node);
    if (solver->budget.is_spent)
        return VALUE_UNKNOWN;
    return won ? VALUE_WIN : VALUE_LOSS;
}

enum { FIRST_ROUND_NODES = 1 << 14 };

/* Lists a move and its mirror image as winning or losing. `left` is the value for the opponent. */
static void settle(Solution *solution, Square to, Square image, Value left) {
    assert(left != VALUE_UNKNOWN);
    Moves *proven = left == VALUE_LOSS ? &solution->winning : &solution->losing;
    Moves before = solution->unproven;
    solution->unproven.count = 0;
    for (int i = 0; i < before.count; i++)
        moves_add_in_order(before.to[i] == to || before.to[i] == image ? proven
                                                                       : &solution->unproven,
                           before.to[i]);
}

static void try_each_move(Solver *solver, const Position *position, int64_t nodes,
                          Solution *solution) {
    Moves moves = solution->unproven;
    for (int i = 0; i < moves.count; i++) {
        Square to = moves.to[i], image = mirror_image(position, to);
        if (image < to)
            continue;
        Position after = position_after(*position, to);
        budget_renew(&solver->budget, nodes);
        Value left = solver_value(solver, &after);
        if (left != VALUE_UNKNOWN)
            settle(solution, to, image, left);
    }
}

void solver_solve(Solver *solver, const Position *position, Solution *solution) {
    Moves legal = position_moves(position);
    *solution = (Solution){0};
    for (int i = 0; i < legal.count; i++)
        moves_add_in_order(&solution->unproven, legal.to[i]);
    /* Each round gives every move twice the nodes, so a hard move does not hide the easy ones. */
    int64_t nodes = FIRST_ROUND_NODES;
    do {
        try_each_move(solver, position, nodes, solution);
        nodes *= 2;
    } while (!solution_is_complete(solution) && !solver->budget.is_cancelled);
}

void solver_analyse(Solver *solver, const GameRecord *record, Postmortem *postmortem) {
    *postmortem = (Postmortem){0};
    if (record->plies == record->given)
        return;
    /* However a game ends, it ends on the loser's turn. */
    for (int ply = record->plies + 1; ply > record->given; ply -= 2) {
        Position position = record_position(record, ply - 1);
        postmortem->unknown_at = ply;
        solver_solve(solver, &position, &postmortem->solution);
        Value value = solution_value(&postmortem->solution);
        if (value == VALUE_UNKNOWN)
            return;
        postmortem->unknown_at = 0;
        if (value == VALUE_WIN) {
            postmortem->thrown_at = ply;
            return;
        }
        postmortem->lost_from = ply;
    }
}
