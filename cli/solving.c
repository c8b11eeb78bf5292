#include "cli/solving.h"

#include "cli/interrupt.h"

enum { DEFAULT_MEMORY_MIB = 256, MAX_MEMORY_MIB = 65536, MAX_SECONDS = 1000000000 };

/* In seconds. */
static const double FIRST_REPORT = 0.25, BETWEEN_REDRAWS = 0.1, BETWEEN_LOG_LINES = 10;

static void show_progress(void *context, const SolveProgress *now) {
    Solving *solving = context;
    SolverStats stats = now->stats;
    if (stats.seconds < solving->next_report)
        return;
    Text line = {0};
    text_format(&line, now->ply ? "Solving ply %d: " : "Solving: ", now->ply);
    if (now->shard)
        solver_shard_add_progress(now->shard, stats, &line);
    else
        solution_add_progress(now->solution, stats, &line);
    if (solving->progress.interactive)
        progress_show_line(&solving->progress, text_string(&line));
    else
        progress_notice(&solving->progress, "%s", text_string(&line));
    solving->next_report =
        stats.seconds + (solving->progress.interactive ? BETWEEN_REDRAWS : BETWEEN_LOG_LINES);
    text_free(&line);
}

static void tell_of_checkpoint(void *context, ProofsRead read) {
    Solving *solving = context;
    const char *path = solving->options.checkpoint;
    if (read.results)
        progress_notice(&solving->progress, "Carrying on from %lld result%s in %s.",
                        (long long)read.results, plural(read.results), path);
    if (read.results && solving->options.seed)
        progress_notice(
            &solving->progress,
            "They are taken on trust. To check a result, give --seed a checkpoint of its own.");
    if (read.damaged_lines)
        progress_notice(&solving->progress,
                        "Warning: skipped %lld damaged line%s in %s. That costs only time, and "
                        "needs no repair.",
                        (long long)read.damaged_lines, plural(read.damaged_lines), path);
}

bool solving_read_options(const Arguments *arguments, Solving *solving, Error *error) {
    SolveOptions *options = &solving->options;
    options->memory_mib = DEFAULT_MEMORY_MIB;
    return option_real(arguments, OPTION_MAX_TIME, 0.001, MAX_SECONDS, &options->max_seconds,
                       error) &&
           option_int(arguments, OPTION_MEMORY, 1, MAX_MEMORY_MIB, &options->memory_mib, error);
}

const SolveOptions *solving_begin(Solving *solving) {
    solving->options.stop = &interrupt_signal;
    solving->options.on_progress = show_progress;
    solving->options.on_checkpoint_read = tell_of_checkpoint;
    solving->options.context = solving;
    solving->progress = progress_begin(0);
    solving->next_report = FIRST_REPORT;
    interrupt_catch();
    return &solving->options;
}

ExitCode solving_exit_code(ExitCode otherwise) {
    return interrupt_signal ? (ExitCode)(EXIT_SIGNALLED + interrupt_signal) : otherwise;
}
