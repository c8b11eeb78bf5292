#include "bots/engine/neural/selective.h"

#include <assert.h>

/* A position with the network's estimate of it. */
typedef struct {
    Position position;
    int estimate;
    bool is_sealed;
} Node;

static Node evaluate(Selective *search, Position position) {
    budget_spend(search->budget, 1);
    if (kit_is_cornered(&position))
        return (Node){position, VALUE_LOST};
    NetInputs features;
    search->inference->describe(&position, &features);
    return (Node){position, search->inference->infer(search->network, &features),
                  features.is_sealed};
}

static Square move_to(const Node *child) {
    return position_waiter(&child->position);
}

static int node_value(Selective *search, const Node *node, int depth, int alpha, int beta);

/* Just above the leaves, moves are evaluated one by one in the hope of an early cutoff. */
static int frontier_value(Selective *search, const Position *position, int beta) {
    enum { HISTORY = 1024, FADING = 8 };
    Moves moves = kit_safe_moves(position);
    int *cutoffs = search->cutoffs[position_turn(position)], best = VALUE_LOST;
    for (int left = moves.count; left > 0; left--) {
        int next = 0;
        for (int i = 1; i < left; i++)
            next = cutoffs[moves.to[i]] > cutoffs[moves.to[next]] ? i : next;
        Square move = moves.to[next];
        moves.to[next] = moves.to[left - 1];
        int value = -evaluate(search, position_after(*position, move)).estimate;
        best = GREATER(best, value);
        cutoffs[move] += ((value >= beta ? HISTORY : -HISTORY) - cutoffs[move]) / FADING;
        if (value >= beta)
            break;
    }
    return best;
}

/* Principal variation search with late-move reductions: a later move gets a null window first. */
static int child_value(Selective *search, const Node *child, int place, int depth, int alpha,
                       int beta) {
    if (place > 0) {
        int reduction = (depth >= 3 && place >= 2) + (depth >= 6 && place >= 3);
        int bound = -node_value(search, child, depth - 1 - reduction, -alpha - 1, -alpha);
        if (bound > alpha && reduction)
            bound = -node_value(search, child, depth - 1, -alpha - 1, -alpha);
        if (bound <= alpha || bound >= beta)
            return bound;
    }
    return -node_value(search, child, depth - 1, -beta, -alpha);
}

/* Evaluates the moves into `children`, the best first. */
static void expand(Selective *search, const Position *position, const Square *moves, int count,
                   Node *children) {
    for (int i = 0; i < count; i++) {
        Node child = evaluate(search, position_after(*position, moves[i]));
        int place = i;
        for (; place > 0 && children[place - 1].estimate > child.estimate; place--)
            children[place] = children[place - 1];
        children[place] = child;
    }
}

/* Returns whether the move is one of them. */
static bool put_first(Moves *moves, Square move) {
    for (int i = 0; i < moves->count; i++)
        if (moves->to[i] == move) {
            moves->to[i] = moves->to[0];
            moves->to[0] = move;
            return true;
        }
    return false;
}

/* The table's move is searched before the others are even evaluated. */
static TableEntry try_moves(Selective *search, const Position *position, const TableEntry *known,
                            int depth, int alpha, int beta) {
    Moves moves = kit_safe_moves(position);
    bool has_favourite = known && put_first(&moves, known->move);
    Node children[DIRECTIONS];
    TableEntry best = {.value = VALUE_LOST};
    for (int i = 0; i < moves.count && best.value < beta && !search->budget->is_spent; i++) {
        if (i == 0)
            expand(search, position, moves.to, has_favourite ? 1 : moves.count, children);
        else if (i == 1 && has_favourite)
            expand(search, position, moves.to + 1, moves.count - 1, children + 1);
        int value = child_value(search, &children[i], i, depth, GREATER(alpha, best.value), beta);
        if (i == 0 || value > best.value)
            best = (TableEntry){.value = value, .move = move_to(&children[i])};
    }
    best.is_lower_bound = best.value > alpha;
    best.is_upper_bound = best.value < beta;
    return best;
}

static TableEntry race(Selective *search, const Node *node, int depth) {
    RaceResult result = race_judge(&node->position, race_allowance(depth), search->budget);
    return (TableEntry){.value = result == RACE_UNDECIDED ? node->estimate : result * VALUE_WON,
                        .is_lower_bound = true,
                        .is_upper_bound = true};
}

static int full_value(Selective *search, const Node *node, int depth, int alpha, int beta) {
    if (depth <= 0 || (depth == 1 && node->is_sealed))
        return node->estimate;
    if (depth == 1)
        return frontier_value(search, &node->position, beta);
    uint64_t key = transpositions_key(&node->position);
    const TableEntry *known = transpositions_find(search->table, key);
    if (known && entry_settles(known, depth, alpha, beta))
        return known->value;
    TableEntry found = node->is_sealed
                           ? race(search, node, depth)
                           : try_moves(search, &node->position, known, depth, alpha, beta);
    found.key = key;
    found.depth = (uint8_t)depth;
    if (!search->budget->is_spent)
        transpositions_store(search->table, found);
    return found.value;
}

/*
 * The further the estimate lies outside the window, the shallower the search that is asked to
 * confirm it. Only if that search disagrees is the node searched to the full depth.
 */
static int node_value(Selective *search, const Node *node, int depth, int alpha, int beta) {
    enum { GAP_FOR_A_PLY = VALUE_OF_A_LOGIT * 5 / 8 };
    if (node->estimate == VALUE_LOST || depth <= 0)
        return node->estimate;
    bool is_high = node->estimate >= beta;
    int gap = is_high ? node->estimate - beta : alpha - node->estimate;
    int reduction = gap / GAP_FOR_A_PLY;
    if (reduction > 0) {
        int value = full_value(search, node, depth - reduction, alpha, beta);
        if (is_high ? value >= beta : value <= alpha)
            return value;
    }
    return full_value(search, node, depth, alpha, beta);
}

int selective_estimate(Selective *search, const Position *position) {
    return evaluate(search, *position).estimate;
}

int selective_value(Selective *search, const Position *position, int depth, int alpha, int beta) {
    Node node = evaluate(search, *position);
    return node_value(search, &node, depth, alpha, beta);
}

static void bring_to_front(Node *children, int place) {
    Node child = children[place];
    for (; place > 0; place--)
        children[place] = children[place - 1];
    children[0] = child;
}

/*
 * The best move is kept in front, so even an unfinished iteration improves the choice. If all moves
 * lose, the one that took the deepest search to refute stays there.
 */
static int search_root(Selective *search, Node *children, int count, int depth) {
    int best = VALUE_LOST;
    for (int i = 0; i < count && best < VALUE_WON; i++) {
        int value =
            child_value(search, &children[i], best == VALUE_LOST ? 0 : i, depth, best, VALUE_WON);
        if (search->budget->is_spent) {
            /* A move of unknown worth beats those that are known to lose. */
            bring_to_front(children, best == VALUE_LOST ? i : 0);
            break;
        }
        if (value > best) {
            best = value;
            bring_to_front(children, i);
        }
    }
    return best;
}

Choice selective_deepen(Selective *search, const Position *position, int max_depth) {
    Moves moves = kit_safe_moves(position);
    assert(moves.count > 0);
    Node children[DIRECTIONS];
    expand(search, position, moves.to, moves.count, children);
    Choice choice = {.value = -children[0].estimate, .depth = 1};
    while (choice.depth < max_depth && !value_is_proven(choice.value)) {
        int value = search_root(search, children, moves.count, choice.depth + 1);
        if (search->budget->is_spent)
            break;
        choice = (Choice){.value = value, .depth = choice.depth + 1};
    }
    choice.move = move_to(&children[0]);
    return choice;
}
