/*
 * Depth-first proof-number search (df-pn) over wins and losses. Each open node has two numbers: the
 * effort that it should take to prove a win, and a loss. They start from the network's odds, and
 * are backed up as the tree grows. The search stays in the move that looks cheapest to prove until
 * that looks twice as dear as the next, so a wrong guess costs little. The numbers decide only the
 * order of the work, and never an answer.
 *
 * A step next to the other king loses at once, so only safe moves are tried: no capture ever comes
 * up, and a king with no safe move has lost. A line ends when the table (proofs.h) knows it, when
 * the kings are sealed off and it is a race (path.h), or when one king can wall off enough whatever
 * the other does (wall.h).
 *
 * All threads search the same tree, and each marks the nodes that it is in. Where every move must
 * be refuted, a marked one counts as dearer, so the threads part there.
 */
#include "bots/engine/solver/prover.h"

#include "bots/engine/solver/wall.h"

/* With less room than this, the network costs more than it saves, and plain search takes over. */
enum { ROOM_FOR_NUMBERS = 20 };
/* With less, a node is over too soon for another thread to help. */
enum { ROOM_FOR_SHARING = 26 };
/* A king that is further behind than this is not asked to find a wall. */
enum { WALL_HOPELESS = 2 * SQUARE_PROMISE };
/* About a twentieth of a second. */
enum { NODES_WORTH_LOGGING = 1 << 17 };

/* Finds out whether another thread has made this one's work needless. */
static bool should_go_on(void *context) {
    Prover *prover = context;
    if (!prover->may_go_on(prover->context))
        return false;
    for (int i = 0; i < prover->path_length && !prover->overtaken_at; i++)
        if (node_value(prover->crew->table, prover->path[i]) != VALUE_UNKNOWN)
            prover->overtaken_at = prover->path[i];
    return !prover->overtaken_at;
}

Prover *prover_new(Crew *crew, size_t bytes) {
    Prover *prover = NEW(Prover);
    *prover = (Prover){crew, network_shipped(), inference_for(crew->kit),
                       (Budget){UNLIMITED, should_go_on, prover},
                       (Racer){crew->kit, proof_table_new(bytes, crew->seed), &prover->budget}};
    return prover;
}

void prover_free(Prover *prover) {
    proof_table_free(prover->racer.table);
    free(prover);
}

/* Does nothing once the budget is spent, since the numbers then mean nothing. */
static void record(Prover *prover, const Node *node, ProofNumbers numbers, int64_t began_at) {
    Crew *crew = prover->crew;
    if (prover->budget.is_spent)
        return;
    int64_t nodes = prover->budget.nodes - began_at;
    /* A proof may take many visits, and the last can be a short one. */
    if (numbers_value(numbers) != VALUE_UNKNOWN)
        nodes += proof_table_cost(crew->table, node->key);
    node_store(crew->table, node, numbers, nodes);
    if (crew->log && nodes >= NODES_WORTH_LOGGING)
        proof_log_add(crew->log, &node->position, numbers);
}

static bool wins_by_wall(Prover *prover, const Node *node) {
    return node->promise <= WALL_HOPELESS && wall_wins(&prover->racer, &node->position);
}

static bool is_won(Prover *prover, const Node *node);

static bool has_winning_move(Prover *prover, const Node *node) {
    const Crew *crew = prover->crew;
    Children children;
    Value known[DIRECTIONS] = {VALUE_UNKNOWN};
    node_expand(crew->kit, crew->table, node, &children);
    for (int i = 0; i < children.count; i++) {
        known[i] = node_value(crew->table, &children.items[i]);
        if (known[i] == VALUE_LOSS)
            return true;
    }
    for (int i = 0; i < children.count; i++)
        if (known[i] == VALUE_UNKNOWN && !is_won(prover, &children.items[i]))
            return true;
    return false;
}

/* The plain search, in order of territory. For the side to move, and void if out of budget. */
static bool is_won(Prover *prover, const Node *node) {
    budget_spend(&prover->budget, 1);
    if (prover->budget.is_spent)
        return false;
    if (node->is_sealed)
        return race_is_won(&prover->racer, &node->position);
    int64_t began_at = prover->budget.nodes;
    bool wins = wins_by_wall(prover, node) || has_winning_move(prover, node);
    record(prover, node, numbers_proven(wins), began_at);
    return wins;
}

/* What a seed adds to a value: enough to change the choice between moves that are close. */
static int jitter(const Crew *crew, const Node *node) {
    enum { RANGE = VALUE_OF_A_LOGIT / 4 };
    return crew->seed ? (int)(node->key.words[1] % RANGE) - RANGE / 2 : 0;
}

/* The odds to the power of 1.5 measured best. They stop at about 20,000 to 1. */
static ProofNumbers guess(Prover *prover, const Node *node) {
    enum { SUREST = 10 * VALUE_OF_A_LOGIT };
    NetInputs inputs;
    budget_spend(&prover->budget, 1);
    prover->inference->describe(&node->position, &inputs);
    int value = prover->inference->infer(prover->network, &inputs) + jitter(prover->crew, node);
    double odds = value_odds(GREATER(-SUREST, LESSER(value, SUREST)) * 1.5);
    return (ProofNumbers){(float)(1 / odds), (float)odds};
}

static ProofNumbers first_numbers(Prover *prover, const Node *node) {
    ProofNumbers numbers;
    if (node->is_sealed)
        return numbers_proven(is_won(prover, node));
    return node_find(prover->crew->table, node, &numbers) ? numbers : guess(prover, node);
}

static _Atomic uint32_t *busy_slot(Crew *crew, const Node *node) {
    return &crew->busy[node->key.words[0] % BUSY_SLOTS];
}

static uint32_t busy_mark(const Node *node) {
    return (uint32_t)node->key.words[1];
}

/* A node's moves, with the opponent's numbers after each. */
typedef struct {
    Children children;
    ProofNumbers theirs[DIRECTIONS];
} Options;

/* A win takes one move that loses for the opponent, and a loss takes all the moves. */
static ProofNumbers back_up(const Options *options) {
    ProofNumbers ours = numbers_proven(false);
    for (int i = 0; i < options->children.count; i++) {
        ours.win = LESSER(ours.win, options->theirs[i].loss);
        ours.loss += options->theirs[i].win;
    }
    return ours;
}

/* Picks the move to work on, and turns the node's limits into that move's. */
static int choose(Crew *crew, const Options *options, ProofNumbers ours, ProofNumbers *limits) {
    const float PATIENCE = 2, ROUNDING = 1.01F, TAKEN = 16;
    int best = 0;
    float least = INFINITY, second = INFINITY;
    for (int i = 0; i < options->children.count; i++) {
        const Node *child = &options->children.items[i];
        float effort = options->theirs[i].loss;
        if (effort >= limits->win)
            continue;
        if (ours.loss < ours.win && *busy_slot(crew, child) == busy_mark(child))
            effort *= TAKEN;
        second = LESSER(second, GREATER(least, effort));
        best = effort < least ? i : best;
        least = LESSER(least, effort);
    }
    *limits = (ProofNumbers){(limits->loss - ours.loss + options->theirs[best].win) * ROUNDING,
                             LESSER(limits->win, second * PATIENCE)};
    return best;
}

static ProofNumbers explore(Prover *prover, const Node *node, ProofNumbers numbers,
                            ProofNumbers limits);

static ProofNumbers explore_moves(Prover *prover, const Node *node, ProofNumbers limits) {
    Crew *crew = prover->crew;
    Options options;
    const Node *children = options.children.items;
    node_expand(crew->kit, crew->table, node, &options.children);
    for (int i = 0; i < options.children.count; i++) {
        options.theirs[i] = first_numbers(prover, &children[i]);
        if (numbers_value(options.theirs[i]) == VALUE_LOSS)
            return numbers_proven(true);
    }
    for (;;) {
        ProofNumbers ours = back_up(&options), its_limits = limits;
        if (ours.win >= limits.win || ours.loss >= limits.loss || prover->budget.is_spent)
            return ours;
        int best = choose(crew, &options, ours, &its_limits);
        options.theirs[best] = explore(prover, &children[best], options.theirs[best], its_limits);
        for (int i = 0; i < options.children.count && crew->threads > 1; i++)
            if (i != best && numbers_value(options.theirs[i]) == VALUE_UNKNOWN)
                node_find(crew->table, &children[i], &options.theirs[i]);
    }
}

/* The same, where other threads can see that this one is in the node, and can overtake it. */
static ProofNumbers explore_in_company(Prover *prover, const Node *node, ProofNumbers numbers,
                                       ProofNumbers limits) {
    Crew *crew = prover->crew;
    *busy_slot(crew, node) = busy_mark(node);
    prover->path[prover->path_length++] = node;
    ProofNumbers found = explore_moves(prover, node, limits);
    prover->path_length--;
    *busy_slot(crew, node) = 0;
    if (prover->overtaken_at != node)
        return found;
    prover->overtaken_at = NULL;
    prover->budget.is_spent = prover->budget.is_cancelled = false;
    node_find(crew->table, node, &numbers);
    return numbers;
}

/*
 * Works on an open node until one of its numbers reaches its limit. A proof always does, since it
 * makes the other number infinite. Returns the new numbers, which are void if out of budget.
 */
static ProofNumbers explore(Prover *prover, const Node *node, ProofNumbers numbers,
                            ProofNumbers limits) {
    if (node->room < ROOM_FOR_NUMBERS)
        return numbers_proven(is_won(prover, node));
    budget_spend(&prover->budget, 1);
    int64_t began_at = prover->budget.nodes;
    bool is_new = proof_table_cost(prover->crew->table, node->key) == 0;
    if (is_new && numbers.win < numbers.loss && wins_by_wall(prover, node))
        numbers = numbers_proven(true);
    else if (prover->crew->threads > 1 && node->room >= ROOM_FOR_SHARING)
        numbers = explore_in_company(prover, node, numbers, limits);
    else
        numbers = explore_moves(prover, node, limits);
    record(prover, node, numbers, began_at);
    return numbers;
}

Value prover_prove(Prover *prover, const Node *node, int64_t nodes, bool (*may_go_on)(void *),
                   void *context) {
    Budget *budget = &prover->budget;
    prover->may_go_on = may_go_on;
    prover->context = context;
    budget->is_cancelled = false;
    budget_renew(budget, nodes);
    proof_table_grow(prover->racer.table, budget->nodes);
    ProofNumbers numbers = first_numbers(prover, node);
    while (numbers_value(numbers) == VALUE_UNKNOWN && !budget->is_spent)
        numbers = explore(prover, node, numbers, (ProofNumbers){INFINITY, INFINITY});
    return budget->is_spent ? VALUE_UNKNOWN : numbers_value(numbers);
}
