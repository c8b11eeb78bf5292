#include "app/solve.h"

#include "bots/engine/analyst.h"
#include "bots/engine/solver/split.h"
#include "referee/causes.h"
#include "referee/game/audit.h"

typedef struct {
    const SolveOptions *options;
    Micros began_at;
    /* The rest is for a lone position. One of the next two is NULL. */
    Solution *solution;
    SolverShard *shard;
    Solver solver;
} SolverRun;

static SolverStats stats_so_far(const SolverRun *run, int64_t nodes) {
    return (SolverStats){.nodes = (uint64_t)nodes,
                         .seconds = (double)(clock_steady() - run->began_at) / SECONDS(1),
                         .was_interrupted = run->options->stop && *run->options->stop};
}

static bool may_go_on(const SolverRun *run, SolveProgress progress, int64_t nodes) {
    const SolveOptions *options = run->options;
    progress.stats = stats_so_far(run, nodes);
    if (options->on_progress)
        options->on_progress(options->context, &progress);
    return !progress.stats.was_interrupted &&
           (options->max_seconds == 0 || progress.stats.seconds < options->max_seconds);
}

/* Work that cannot be saved is not worth doing, when the user asked for it to be. */
static bool may_go_on_solving(void *context) {
    const SolverRun *run = context;
    const ProofLog *log = run->solver.crew->log;
    return may_go_on(run, (SolveProgress){0, run->solution, run->shard},
                     run->solver.budget.nodes) &&
           !(log && proof_log_has_failed(log));
}

static bool read_checkpoint(const SolveOptions *options, Crew *crew, Error *error) {
    ProofsRead read;
    crew->log = proof_log_open(options->checkpoint, crew->table, &read, error);
    if (crew->log && options->on_checkpoint_read)
        options->on_checkpoint_read(options->context, read);
    return crew->log != NULL;
}

static bool solve(SolverRun *run, const Position *position, SolverStats *stats, Error *error) {
    const SolveOptions *options = run->options;
    Solver *solver = &run->solver;
    *solver = solver_open(
        (SolverSetup){(size_t)options->memory_mib << 20, options->threads, options->seed});
    solver->budget = (Budget){UNLIMITED, may_go_on_solving, run};
    if (!options->checkpoint || read_checkpoint(options, solver->crew, error)) {
        if (run->shard)
            split_solve(solver, position, run->shard);
        else if (options->wants_value_only)
            solver_decide(solver, position, run->solution);
        else
            solver_solve(solver, position, run->solution);
    }
    *stats = stats_so_far(run, solver->budget.nodes);
    if (solver->crew->log)
        proof_log_close(solver->crew->log, error);
    solver_close(solver);
    return !error->kind;
}

bool solve_position(const Position *position, const SolveOptions *options, Solution *solution,
                    SolverStats *stats, Error *error) {
    return solve(&(SolverRun){options, clock_steady(), .solution = solution}, position, stats,
                 error);
}

bool solve_shard(const Position *position, const SolveOptions *options, SolverShard *shard,
                 SolverStats *stats, Error *error) {
    return solve(&(SolverRun){options, clock_steady(), .shard = shard}, position, stats, error);
}

static bool may_go_on_analysing(void *run, const Postmortem *proofs, int64_t nodes) {
    return may_go_on(run, (SolveProgress){proofs->unknown_at, &proofs->solution}, nodes);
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
