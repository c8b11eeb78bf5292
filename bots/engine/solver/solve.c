#include "bots/engine/solver/solve.h"

#include "bots/engine/solver/mirror.h"
#include "bots/engine/solver/prove.h"

enum { FIRST_TURN_NODES = 1 << 14 };

static int reading_order(Square square) {
    return square_x(square) * 16 + square_y(square);
}

static void add_in_order(Moves *moves, Square to) {
    int place = moves->count++;
    for (; place > 0 && reading_order(moves->to[place - 1]) > reading_order(to); place--)
        moves->to[place] = moves->to[place - 1];
    moves->to[place] = to;
}

/* Files a move, and its mirror image, by the value of what it leaves to the opponent. */
static void settle(Solution *solution, Square to, Square image, Value left) {
    Moves *proven = left == VALUE_LOSS ? &solution->winning : &solution->losing;
    Moves before = solution->unproven;
    solution->unproven.count = 0;
    for (int i = 0; i < before.count; i++)
        add_in_order(before.to[i] == to || before.to[i] == image ? proven : &solution->unproven,
                     before.to[i]);
}

static void try_each_move(Solver *solver, const Position *position, uint64_t nodes,
                          Solution *solution) {
    Moves moves = solution->unproven;
    for (int i = 0; i < moves.count; i++) {
        Square to = moves.to[i], image = mirror_image(position, to);
        if (image < to)
            continue;
        Position after = position_after(*position, to);
        solver->budget.pause_at = solver->budget.nodes + nodes;
        Value left = prove_value(solver, &after);
        if (left != VALUE_UNKNOWN)
            settle(solution, to, image, left);
    }
    solver->budget.pause_at = 0;
}

void solve_position(Solver *solver, const Position *position, Solution *solution) {
    Moves legal = position_moves(position);
    *solution = (Solution){0};
    for (int i = 0; i < legal.count; i++)
        add_in_order(&solution->unproven, legal.to[i]);
    /* The moves take ever longer turns, so that a hard one does not hide the easy ones. */
    uint64_t nodes = FIRST_TURN_NODES;
    do {
        try_each_move(solver, position, nodes, solution);
        nodes *= 2;
    } while (!solution_is_complete(solution) && !solver->budget.is_cancelled);
}

void solve_game(Solver *solver, const GameRecord *record, Postmortem *postmortem) {
    *postmortem = (Postmortem){0};
    if (record->plies == 0)
        return;
    /* However a game ends, it ends on the loser's turn. */
    for (int ply = record->plies + 1; ply >= 1; ply -= 2) {
        Position position = record_position(record, ply - 1);
        postmortem->unknown_at = ply;
        solve_position(solver, &position, &postmortem->solution);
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
