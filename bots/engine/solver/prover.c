/*
 * A depth-first search over wins and losses. A step next to the other king loses at once, so only
 * safe moves are tried: no capture ever comes up, and a king with no safe move has lost.
 *
 * A line ends when the table (proofs.h) knows it, when the kings are sealed off and it is a race
 * (path.h), or when one king can wall off enough whatever the other does (wall.h). The network only
 * orders the moves, which affects the time taken and never the answer.
 *
 * Threads share the work as in ABDADA. All search the same tree, and each marks the large nodes
 * that it is in. Where every move must be refuted, a thread leaves the marked ones until last.
 */
#include "bots/engine/solver/prover.h"

#include "base/hash.h"
#include "bots/engine/solver/wall.h"

#include <string.h>

/* With less room than these, a step costs more than it saves. */
enum { ROOM_FOR_THE_NETWORK = 14, ROOM_FOR_SHARING = 24, ROOM_FOR_DOUBT = 42 };
/* A king that is further behind than this is not asked to find a wall. */
enum { WALL_HOPELESS = 2 * SQUARE_PROMISE };
/* A kill then loses only a fraction of a second for each ply of the line that was in hand. */
enum { NODES_WORTH_LOGGING = 1 << 18 };

/* Finds out whether another thread has made this one's work needless. */
static bool should_go_on(void *context) {
    Prover *prover = context;
    Bounds known;
    if (prover->may_go_on && !prover->may_go_on(prover->context))
        return false;
    for (int i = 0; i < prover->path_length && !prover->overtaken_at; i++)
        if (proof_table_find(prover->crew->table, prover->path[i]->key, &known))
            prover->overtaken_at = prover->path[i];
    return !prover->overtaken_at;
}

Prover *prover_new(Crew *crew, size_t bytes) {
    Prover *prover = NEW(Prover);
    int bits = 0;
    while (4 * sizeof(TableEntry) << bits <= bytes)
        bits++;
    *prover = (Prover){crew, {UNLIMITED, should_go_on, prover}, transpositions_new(bits)};
    prover->guide =
        (Selective){network_shipped(), inference_for(crew->kit), &prover->guesses, &prover->budget};
    prover->racer = (Racer){crew->kit, proof_table_new(bytes / 2, crew->seed), &prover->budget};
    return prover;
}

void prover_free(Prover *prover) {
    transpositions_free(&prover->guesses);
    proof_table_free(prover->racer.table);
    free(prover);
}

Value prover_look_up(const Crew *crew, const Node *node) {
    Bounds wins;
    if (node->is_sealed || !proof_table_find(crew->table, node->key, &wins))
        return VALUE_UNKNOWN;
    return wins.low ? VALUE_WIN : VALUE_LOSS;
}

void prover_begin(Prover *prover, int64_t nodes, bool (*may_go_on)(void *), void *context) {
    prover->may_go_on = may_go_on;
    prover->context = context;
    prover->budget.is_cancelled = false;
    proof_table_grow(prover->racer.table, prover->budget.nodes);
    budget_renew(&prover->budget, nodes);
}

void prover_forget_guesses(Prover *prover) {
    transpositions_clear(&prover->guesses);
    memset(prover->guide.cutoffs, 0, sizeof prover->guide.cutoffs);
}

/* What a seed adds to a move's value: enough to change the choice between moves that are close. */
static int jitter(const Crew *crew, const Node *child) {
    enum { MOST = VALUE_OF_A_LOGIT / 4 };
    if (!crew->seed)
        return 0;
    return (int)(hash_number(crew->seed, transpositions_key(&child->position)) % MOST) - MOST / 2;
}

/* A move that is worse than the best so far is searched only enough to show that. */
void prover_order(Prover *prover, Children *children, int depth) {
    int best = VALUE_LOST;
    for (int i = 0; i < children->count; i++) {
        Node child = children->items[i];
        int bonus = jitter(prover->crew, &child), floor = GREATER(best - bonus, VALUE_LOST);
        child.promise =
            bonus - selective_value(&prover->guide, &child.position, depth, VALUE_LOST, -floor);
        best = GREATER(best, child.promise);
        children_insert(children, i, child);
    }
}

/*
 * The base-2 logarithm of the nodes that ordering may take, which should be a small share of what
 * the proof will. That doubles with about every 1.6 squares of room, and halves as the odds double
 * and a little more.
 */
static int ordering_bits(int room, int promise, bool should_win) {
    enum { FREE_ROOM = 25, MOST = 24, LESS_FOR_A_LOSS = 4 };
    int bits = ((room - FREE_ROOM) * 5 - abs(promise) * 9 / VALUE_OF_A_LOGIT) / 8;
    return LESSER(bits - (should_win ? 0 : LESS_FOR_A_LOSS), MOST);
}

/* Orders the moves by ever deeper searches, for as long as that is likely to pay. */
static void ponder(Prover *prover, const Node *node, Children *children, bool should_win) {
    const Budget *budget = &prover->budget;
    int64_t began_at = budget->nodes;
    /* Every thread, and a resumed solve, must choose the same move, or hours of work go unused. */
    if (node->room >= ROOM_FOR_DOUBT)
        prover_forget_guesses(prover);
    for (int depth = 0; depth < node->room && !budget->is_spent; depth++) {
        prover_order(prover, children, depth);
        int bits = ordering_bits(node->room, children->items[0].promise, should_win);
        if (bits <= 0 || (budget->nodes - began_at) >> bits > 0)
            return;
    }
}

/* Drops the moves that the table knows to lose. True if it knows that one wins. */
static bool prune(const Crew *crew, Children *children) {
    int kept = 0;
    for (int i = 0; i < children->count; i++) {
        Value value = prover_look_up(crew, &children->items[i]);
        if (value == VALUE_LOSS)
            return true;
        if (value == VALUE_UNKNOWN)
            children->items[kept++] = children->items[i];
    }
    children->count = kept;
    return false;
}

static _Atomic uint32_t *busy_slot(Crew *crew, const Node *node) {
    return &crew->busy[node->key.words[0] % BUSY_SLOTS];
}

static uint32_t busy_mark(const Node *node) {
    return (uint32_t)node->key.words[1];
}

static bool is_shared(const Crew *crew, const Node *node) {
    return crew->threads > 1 && node->room >= ROOM_FOR_SHARING && !node->is_sealed;
}

static bool is_busy(Crew *crew, const Node *node) {
    return is_shared(crew, node) && *busy_slot(crew, node) == busy_mark(node);
}

static bool is_won(Prover *prover, const Node *node, bool should_win);

/* Where the side to move should lose, every move must be tried, in any order. */
static bool try_all(Prover *prover, const Children *children) {
    const Node *put_off[DIRECTIONS];
    int put_off_count = 0;
    for (const Node *child = children->items; child < children->items + children->count; child++)
        if (is_busy(prover->crew, child))
            put_off[put_off_count++] = child;
        else if (!is_won(prover, child, true))
            return true;
    for (int i = 0; i < put_off_count; i++)
        if (!is_won(prover, put_off[i], true))
            return true;
    return false;
}

/* Where it should win, all the threads go into one move at a time. */
static bool try_in_turn(Prover *prover, const Children *children) {
    for (int i = 0; i < children->count; i++)
        if (!is_won(prover, &children->items[i], false))
            return true;
    return false;
}

static bool has_winning_move(Prover *prover, const Node *node, bool should_win) {
    Children children;
    node_expand(prover->crew->kit, prover->crew->table, node, &children);
    if (prune(prover->crew, &children))
        return true;
    while (children.count > 1 &&
           node->room >= (should_win ? ROOM_FOR_THE_NETWORK : ROOM_FOR_DOUBT)) {
        ponder(prover, node, &children, should_win);
        should_win = children.items[0].promise >= 0;
        if (!should_win)
            break;
        if (!is_won(prover, &children.items[0], false))
            return true;
        children.count--;
        memmove(children.items, children.items + 1, (size_t)children.count * sizeof(Node));
    }
    return should_win ? try_in_turn(prover, &children) : try_all(prover, &children);
}

static bool search(Prover *prover, const Node *node, bool should_win) {
    if (node->promise <= WALL_HOPELESS && wall_wins(&prover->racer, &node->position))
        return true;
    return has_winning_move(prover, node, should_win);
}

/* The same, for a node that another thread may prove first. */
static bool search_shared(Prover *prover, const Node *node, bool should_win) {
    Crew *crew = prover->crew;
    Value known = prover_look_up(crew, node);
    if (known != VALUE_UNKNOWN)
        return known == VALUE_WIN;
    *busy_slot(crew, node) = busy_mark(node);
    prover->path[prover->path_length++] = node;
    bool won = search(prover, node, should_win);
    prover->path_length--;
    *busy_slot(crew, node) = 0;
    if (prover->overtaken_at != node)
        return won;
    prover->overtaken_at = NULL;
    prover->budget.is_spent = prover->budget.is_cancelled = false;
    return search_shared(prover, node, should_win);
}

/* For the side to move. `should_win` is a guess at the answer. Void if the budget is spent. */
static bool is_won(Prover *prover, const Node *node, bool should_win) {
    Crew *crew = prover->crew;
    Budget *budget = &prover->budget;
    budget_spend(budget, 1);
    if (budget->is_spent)
        return false;
    if (node->is_sealed)
        return race_is_won(&prover->racer, &node->position);
    int64_t began_at = budget->nodes;
    bool won = (is_shared(crew, node) ? search_shared : search)(prover, node, should_win);
    if (budget->is_spent)
        return false;
    int64_t nodes = budget->nodes - began_at;
    proof_table_store(crew->table, node->key, (Bounds){won, won}, nodes);
    if (crew->log && nodes >= NODES_WORTH_LOGGING)
        proof_log_add(crew->log, &node->position, won);
    return won;
}

Value prover_prove(Prover *prover, Node node) {
    Value known = prover_look_up(prover->crew, &node);
    if (known != VALUE_UNKNOWN)
        return known;
    bool won = is_won(prover, &node, true);
    if (prover->budget.is_spent)
        return VALUE_UNKNOWN;
    return won ? VALUE_WIN : VALUE_LOSS;
}
