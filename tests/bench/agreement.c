/*
 * `make agreement`: how often the estimates of an analysis agree with the solver, in games between
 * flood and search on small boards. The analysis gets no proofs and a fraction of its usual work,
 * since with all of it, it would see to the end of such a game.
 */
#include "bots/engine/analyst.h"
#include "bots/engine/solver/solver.h"
#include "bots/sim.h"

#include <stdio.h>

enum { SEED = 2, PATIENCE_NODES = 5000000, TABLE_BYTES = 64 << 20 };

typedef struct {
    int unsolved, thrown, same, blunders, better_wins, tests, unfair;
} Tally;

typedef struct {
    Solver solver;
    int64_t gives_up_at;
} Oracle;

static bool has_patience(void *context) {
    const Oracle *oracle = context;
    return oracle->solver.budget.nodes < oracle->gives_up_at;
}

static Solver *consult(Oracle *oracle) {
    oracle->solver.budget = (Budget){UNLIMITED, has_patience, oracle};
    oracle->gives_up_at = PATIENCE_NODES;
    return &oracle->solver;
}

static GameRecord play(Bot *const bots[SEATS], int size, Rng *rng) {
    GameRecord record = {.opening.size = (uint8_t)size};
    Square *starts = record.opening.starts;
    while (square_distance(starts[0], starts[1]) < 3)
        for (int seat = 0; seat < SEATS; seat++) {
            int x = 1 + rng_below(rng, size);
            starts[seat] = square_at(x, 1 + rng_below(rng, size));
        }
    sim_play(bots, &record);
    return record;
}

static void compare(Oracle *oracle, const GameRecord *record, int handicap, Tally *tally) {
    Analyst analyst = analyst_with_effort(1);
    analyst.proof_nodes = 0;
    analyst.survey_nodes /= handicap;
    analyst.review_nodes /= handicap;
    Analysis analysis;
    analyst_run(&analyst, record, &analysis);
    const Square *played = analysis_played(&analysis, record);
    Postmortem truth;
    Solution there = {0};
    solver_analyse(consult(oracle), record, &truth);
    if (played) {
        Position position = record_position(record, analysis.ply - 1);
        solver_solve(consult(oracle), &position, &there);
    }
    if (truth.unknown_at || !solution_is_complete(&there)) {
        tally->unsolved++;
        return;
    }
    tally->thrown += truth.thrown_at > 0;
    if (!played)
        return;
    tally->same += analysis.ply == truth.thrown_at;
    if (there.winning.count > 0 && moves_have(&there.losing, *played)) {
        tally->blunders++;
        tally->better_wins += moves_have(&there.winning, analysis.better.to[0]);
    }
    bool forbids_a_win = false;
    for (int i = 0; i < analysis.bad.count; i++)
        forbids_a_win = forbids_a_win || moves_have(&there.winning, analysis.bad.to[i]);
    tally->tests += analysis_makes_a_test(&analysis);
    tally->unfair += analysis_makes_a_test(&analysis) && forbids_a_win;
}

int main(void) {
    static const struct {
        int size, games, handicap;
    } BOARDS[] = {{6, 300, 100}, {6, 300, 10}, {7, 40, 10}};
    Bot flood, search;
    Error error = {0};
    if (!bot_open(&flood, "flood", &error) || !bot_open(&search, "search:nodes=10000", &error))
        return 1;
    Oracle oracle = {solver_open((SolverSetup){TABLE_BYTES})};
    for (size_t i = 0; i < COUNT_OF(BOARDS); i++) {
        Tally tally = {0};
        Rng rng = rng_seeded(SEED);
        for (int game = 0; game < BOARDS[i].games; game++) {
            Bot *bots[SEATS] = {game % 2 ? &flood : &search, game % 2 ? &search : &flood};
            GameRecord record = play(bots, BOARDS[i].size, &rng);
            compare(&oracle, &record, BOARDS[i].handicap, &tally);
        }
        printf("Size %d, 1/%d of the work: %d games, %d unsolved. A win was thrown away in %d.\n"
               "  The move named threw one away in %d, and was the last to in %d.\n"
               "  Of the %d, the better move wins in %d. %d of %d tests forbid a winning move.\n",
               BOARDS[i].size, BOARDS[i].handicap, BOARDS[i].games, tally.unsolved, tally.thrown,
               tally.blunders, tally.same, tally.blunders, tally.better_wins, tally.unfair,
               tally.tests);
    }
    solver_close(&oracle.solver);
    bot_close(&flood);
    bot_close(&search);
    return 0;
}
