/*
 * Drives the proof search (prover.c) over the moves of a position, on one thread or several. The
 * caller's thread is the one that watches the budget, and the others stop when it does.
 */
#include "bots/engine/solver/solver.h"

#include "base/batch.h"

#include <assert.h>

enum { MOST_BYTES_FOR_A_THREAD = 4 << 20 };

Solver solver_open(SolverSetup setup) {
    Crew *crew = NEW(Crew);
    crew->kit = setup.kit ? setup.kit : kit_best();
    crew->seed = setup.seed;
    crew->threads = GREATER(setup.threads, 1);
    size_t threads = (size_t)crew->threads;
    size_t own_bytes = LESSER(setup.bytes / 16 / threads, MOST_BYTES_FOR_A_THREAD);
    crew->table = proof_table_new(setup.bytes - threads * own_bytes, setup.seed);
    Solver solver = {crew, NEW_ARRAY(Prover *, crew->threads), {UNLIMITED}};
    for (int i = 0; i < crew->threads; i++)
        solver.provers[i] = prover_new(crew, own_bytes);
    return solver;
}

void solver_close(Solver *solver) {
    for (int i = 0; i < solver->crew->threads; i++)
        prover_free(solver->provers[i]);
    proof_table_free(solver->crew->table);
    free(solver->provers);
    free(solver->crew);
}

/* One try at one position, by all the threads. */
typedef struct {
    Solver *solver;
    Node node;
    int64_t allowance; /* the nodes for the first thread */
    _Atomic Value value;
    atomic_bool is_over;
    _Atomic int64_t nodes; /* that the budget has not been told of */
} Attempt;

/* One thread's part in it. */
typedef struct {
    Attempt *attempt;
    Prover *prover;
    bool is_lead;
    int64_t nodes_told;
} Worker;

static void tell_nodes(Worker *worker) {
    worker->attempt->nodes += worker->prover->budget.nodes - worker->nodes_told;
    worker->nodes_told = worker->prover->budget.nodes;
}

static bool is_still_wanted(void *context) {
    Worker *worker = context;
    Attempt *attempt = worker->attempt;
    tell_nodes(worker);
    if (worker->is_lead) {
        budget_spend(&attempt->solver->budget, atomic_exchange(&attempt->nodes, 0));
        if (attempt->solver->budget.is_spent)
            attempt->is_over = true;
    }
    return !attempt->is_over;
}

static void work(void *context, int thread, int job) {
    (void)job;
    Attempt *attempt = context;
    Prover *prover = attempt->solver->provers[thread];
    Worker worker = {attempt, prover, thread == 0, prover->budget.nodes};
    if (attempt->is_over)
        return;
    int64_t nodes = worker.is_lead ? attempt->allowance : UNLIMITED;
    Value value = prover_prove(prover, &attempt->node, nodes, is_still_wanted, &worker);
    if (value != VALUE_UNKNOWN)
        attempt->value = value;
    attempt->is_over = true;
    tell_nodes(&worker);
}

/*
 * The table can grow only between attempts. This makes room for half as much work again as has been
 * done, and returns the nodes that each thread may then spend.
 */
static int64_t make_room(Solver *solver) {
    enum { FEWEST_NODES = 1 << 15, NODES_FOR_AN_ENTRY = 2 };
    int64_t done = 0;
    for (int i = 0; i < solver->crew->threads; i++)
        done += solver->provers[i]->budget.nodes;
    int64_t more = GREATER(done / 2 / solver->crew->threads, FEWEST_NODES);
    int64_t entries = (done + more * solver->crew->threads) / NODES_FOR_AN_ENTRY;
    return proof_table_grow(solver->crew->table, entries) ? more : UNLIMITED;
}

Value solver_value(Solver *solver, const Position *position) {
    if (position_is_captured(position))
        return VALUE_LOSS;
    if (square_distance(position_mover(position), position_waiter(position)) == 1)
        return VALUE_WIN;
    Crew *crew = solver->crew;
    Budget *budget = &solver->budget;
    Node node = node_survey(crew->kit, crew->table, *position);
    Value value = node_value(crew->table, &node);
    while (value == VALUE_UNKNOWN && !budget->is_spent) {
        Attempt attempt = {solver, node,
                           LESSER(budget->node_limit - budget->nodes, make_room(solver))};
        batch_run(&(Batch){crew->threads, crew->threads, work, NULL, &attempt});
        budget_spend(budget, attempt.nodes);
        value = attempt.value;
        /* However cheap it was, since a shard's lines are looked for in the log. */
        if (value != VALUE_UNKNOWN && crew->log)
            proof_log_add(crew->log, &node.position, numbers_proven(value == VALUE_WIN));
    }
    return value;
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

static Solution unsolved(const Position *position) {
    Moves legal = position_moves(position);
    Solution solution = {0};
    for (int i = 0; i < legal.count; i++)
        moves_add_in_order(&solution.unproven, legal.to[i]);
    return solution;
}

/* Each round gives every move twice the nodes, so a hard move does not hide the easy ones. */
static void solve_moves(Solver *solver, const Position *position, Solution *solution,
                        bool (*is_enough)(const Solution *solution)) {
    int64_t nodes = FIRST_ROUND_NODES;
    do {
        try_each_move(solver, position, nodes, solution);
        nodes *= 2;
    } while (!is_enough(solution) && !solver->budget.is_cancelled);
}

void solver_solve(Solver *solver, const Position *position, Solution *solution) {
    *solution = unsolved(position);
    solve_moves(solver, position, solution, solution_is_complete);
}

/* The proof leaves the values of the moves in the table, where the rounds then find them. */
void solver_decide(Solver *solver, const Position *position, Solution *solution) {
    *solution = unsolved(position);
    budget_renew(&solver->budget, UNLIMITED);
    solver_value(solver, position);
    solve_moves(solver, position, solution, solution_has_value);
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
