#include "app/solve.h"

#include "referee/causes.h"
#include "referee/game/audit.h"

typedef struct {
    const SolveOptions *options;
    const Solution *solution; /* the one being worked on */
    const int *ply;
    Solver solver;
    Micros began_at;
} SolverRun;

static SolverStats stats_so_far(const SolverRun *run) {
    return (SolverStats){.nodes = (uint64_t)run->solver.budget.nodes,
                         .seconds = (double)(clock_steady() - run->began_at) / SECONDS(1),
                         .was_interrupted = run->options->stop && *run->options->stop};
}

static bool may_go_on(void *context) {
    const SolverRun *run = context;
    const SolveOptions *options = run->options;
    SolverStats stats = stats_so_far(run);
    if (options->on_progress)
        options->on_progress(options->context, *run->ply, run->solution, stats);
    return !stats.was_interrupted &&
           (options->max_seconds == 0 || stats.seconds < options->max_seconds);
}

static void begin(SolverRun *run) {
    run->solver = solver_open((size_t)run->options->memory_mib << 20);
    run->solver.budget = (Budget){UNLIMITED, may_go_on, run};
    run->began_at = clock_steady();
}

static SolverStats end(SolverRun *run) {
    SolverStats stats = stats_so_far(run);
    solver_close(&run->solver);
    return stats;
}

SolverStats solve_position(const Position *position, const SolveOptions *options,
                           Solution *solution) {
    SolverRun run = {options, solution, .ply = &(const int){0}};
    begin(&run);
    solver_solve(&run.solver, position, solution);
    return end(&run);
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
    SolverRun run = {options, &analysis->postmortem.solution, &analysis->postmortem.unknown_at};
    begin(&run);
    solver_analyse(&run.solver, record, &analysis->postmortem);
    analysis->effort = end(&run);
    return true;
}
