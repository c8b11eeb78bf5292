#include "bots/engine/solver/split.h"

#include "bots/engine/neural/selective.h"

#include <assert.h>

/* Lines differ a hundredfold in cost, so each shard gets several. */
enum { LINES_FOR_A_SHARD = 4 };
/* There are few guesses near the root, and a wrong one wastes the most, so they look furthest. */
enum { FIRST_GUESS_DEPTH = 14, LEAST_GUESS_DEPTH = 2, GUESS_TABLE_BITS = 16 };

typedef struct {
    Solver *solver;
    int plies; /* of a line */
    SolverShard *shard;
    TranspositionTable guesses;
} Splitter;

static void add_line(const Splitter *splitter, const Node *node, const SolvedLine *line) {
    SolverShard *shard = splitter->shard;
    uint64_t owner = transpositions_key(&node->position) % (uint64_t)shard->count + 1;
    shard->lines_in_all++;
    if (owner == (uint64_t)shard->number)
        LIST_PUSH(&shard->lines, *line);
}

/* Sorts the moves by a search with the network, and makes each promise its value. */
static Children guess_order(Splitter *splitter, const Node *node, int plies) {
    const Crew *crew = splitter->solver->crew;
    Children children;
    node_expand(crew->kit, crew->table, node, &children);
    /* From a clean table, so that every shard guesses alike. */
    transpositions_clear(&splitter->guesses);
    Selective search = {network_shipped(), inference_for(crew->kit), &splitter->guesses,
                        &splitter->solver->budget};
    int depth = GREATER(FIRST_GUESS_DEPTH - 2 * plies, LEAST_GUESS_DEPTH);
    for (int i = 0; i < children.count; i++) {
        Node child = children.items[i];
        child.promise = -selective_value(&search, &child.position, depth, VALUE_LOST, VALUE_WON);
        children_insert(&children, i, child);
    }
    return children;
}

static SolvedLine line_with(SolvedLine line, const Node *child) {
    line.moves[line.plies++] = node_move(child);
    return line;
}

/* Adds the lines through a node, unless the proofs so far give its value. */
static Value add_lines(Splitter *splitter, Node node, SolvedLine line, bool should_win) {
    SolverShard *shard = splitter->shard, before = *shard;
    Value value = node.is_sealed ? solver_value(splitter->solver, &node.position)
                                 : node_value(splitter->solver->crew->table, &node);
    if (value != VALUE_UNKNOWN || splitter->solver->budget.is_spent)
        return value;
    if (line.plies == splitter->plies) {
        add_line(splitter, &node, &line);
        return VALUE_UNKNOWN;
    }
    Children children = guess_order(splitter, &node, line.plies);
    value = VALUE_LOSS;
    for (int i = 0; i < children.count && !(should_win && value == VALUE_UNKNOWN); i++) {
        const Node *child = &children.items[i];
        Value left = add_lines(splitter, *child, line_with(line, child), !should_win);
        if (left == VALUE_LOSS) {
            shard->lines.count = before.lines.count;
            shard->lines_in_all = before.lines_in_all;
            return VALUE_WIN;
        }
        value = left == VALUE_UNKNOWN ? left : value;
    }
    return value;
}

static void find_lines(Solver *solver, const Position *position, SolverShard *shard) {
    if (square_distance(position_mover(position), position_waiter(position)) <= 1)
        return;
    /* Each ply about doubles the lines. */
    Splitter splitter = {solver, 1, shard, transpositions_new(GUESS_TABLE_BITS)};
    while (1 << splitter.plies < LINES_FOR_A_SHARD * shard->count)
        splitter.plies++;
    assert(splitter.plies <= LONGEST_SOLVED_LINE);
    Node root = node_survey(solver->crew->kit, solver->crew->table, *position);
    Children moves = guess_order(&splitter, &root, 0);
    for (const Node *move = moves.items; move < moves.items + moves.count; move++)
        add_lines(&splitter, *move, line_with((SolvedLine){0}, move), move->promise < 0);
    transpositions_free(&splitter.guesses);
}

void split_solve(Solver *solver, const Position *position, SolverShard *shard) {
    find_lines(solver, position, shard);
    shard->is_listed = !solver->budget.is_spent;
    if (!shard->is_listed)
        shard->lines.count = shard->lines_in_all = 0;
    FOR_EACH (SolvedLine, line, &shard->lines) {
        Position end = *position;
        for (int i = 0; i < line->plies; i++)
            end = position_after(end, line->moves[i]);
        int64_t began_at = solver->budget.nodes;
        line->value = solver_value(solver, &end);
        line->nodes = solver->budget.nodes - began_at;
    }
}
