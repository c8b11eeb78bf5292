#include "app/solve.h"

#include "bots/engine/analyst.h"
#include "referee/causes.h"
#include "referee/game/audit.h"

typedef struct {
    const SolveOptions *options;
    Micros began_at;
    const Solution *solution; /* these two are for a lone position */
    const Solver *solver;
} SolverRun;

static SolverStats stats_so_far(const SolverRun *run, int64_t nodes) {
    return (SolverStats){.nodes = (uint64_t)nodes,
                         .seconds = (double)(clock_steady() - run->began_at) / SECONDS(1),
                         .was_interrupted = run->options->stop && *run->options->stop};
}

static bool may_go_on(const SolverRun *run, int ply, const Solution *solution, int64_t nodes) {
    const SolveOptions *options = run->options;
    SolverStats stats = stats_so_far(run, nodes);
    if (options->on_progress)
        options->on_progress(options->context, ply, solution, stats);
    return !stats.was_interrupted &&
           (options->max_seconds == 0 || stats.seconds < options->max_seconds);
}

static bool may_go_on_solving(void *context) {
    const SolverRun *run = context;
    return may_go_on(run, 0, run->solution, run->solver->budget.nodes);
}

SolverStats solve_position(const Position *position, const SolveOptions *options,
                           Solution *solution) {
    Solver solver = solver_open((size_t)options->memory_mib << 20);
    SolverRun run = {options, clock_steady(), solution, &solver};
    solver.budget = (Budget){UNLIMITED, may_go_on_solving, &run};
    solver_solve(&solver, position, solution);
    SolverStats stats = stats_so_far(&run, solver.budget.nodes);
    solver_close(&solver);
    return stats;
}

static bool may_go_on_analysing(void *run, const Postmortem *proofs, int64_t nodes) {
    return may_go_on(run, proofs->unknown_at, &proofs->solution, nodes);
}

bool solve_game(const GameRecord *record, const SolveOptions *options, Analysis *analysis,
                Error *error) {
    char *flaw = audit_record(record);
    if (flaw) {
        error_because(error, ERROR_DAMAGE, CAUSE_FLAWED_GAME, "game %lld cannot be analysed: %s",
                      (long long)record->id, flaw);
        free(flaw);
        return false;
    }
    SolverRun run = {options, clock_steady()};
    int effort = GREATER(options->effort, 1);
    Analyst analyst = analyst_with_effort(effort);
    if (options->max_seconds > 0)
        analyst.further_table_bytes = (size_t)options->memory_mib << 20;
    if (options->memory_mib > 0)
        analyst.table_bytes = LESSER(analyst.table_bytes, (size_t)options->memory_mib << 20);
    analyst.may_go_on = may_go_on_analysing;
    analyst.context = &run;
    bool is_finished = analyst_run(&analyst, record, analysis);
    SolverStats stats = stats_so_far(&run, analysis->nodes);
    analysis->effort = effort;
    analysis->seconds = stats.seconds;
    analysis->was_interrupted = !is_finished && stats.was_interrupted;
    return true;
}
