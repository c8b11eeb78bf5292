#include "cli/solving.h"

#include "base/memory.h"
#include "cli/interrupt.h"
#include "cli/terminal.h"

enum { DEFAULT_MEMORY_MIB = 256, MAX_MEMORY_MIB = 65536, MAX_SECONDS = 1000000000 };

#define FIRST_REPORT MILLISECONDS(250)
#define BETWEEN_REDRAWS MILLISECONDS(100)
#define BETWEEN_LOG_LINES SECONDS(10)

static SolverStats effort_so_far(const Solving *solving) {
    return (SolverStats){.nodes = solving->solver.budget.nodes,
                         .seconds =
                             (double)(clock_steady() - solving->progress.began_at) / SECONDS(1),
                         .was_interrupted = interrupt_signal != 0};
}

static void report_progress(Solving *solving, SolverStats effort) {
    Text line = {0};
    text_add(&line, "Solving");
    if (solving->ply)
        text_format(&line, " ply %d", *solving->ply);
    text_add(&line, ": ");
    solution_add_progress(solving->solution, effort, &line);
    if (solving->progress.interactive)
        progress_show_line(&solving->progress, text_string(&line));
    else
        progress_notice(&solving->progress, "%s", text_string(&line));
    solving->next_report =
        clock_steady() + (solving->progress.interactive ? BETWEEN_REDRAWS : BETWEEN_LOG_LINES);
    text_free(&line);
}

static bool may_go_on(void *context) {
    Solving *solving = context;
    SolverStats effort = effort_so_far(solving);
    if (clock_steady() >= solving->next_report)
        report_progress(solving, effort);
    return !effort.was_interrupted &&
           (solving->max_seconds == 0 || effort.seconds < solving->max_seconds);
}

bool solving_read_options(const Arguments *arguments, Solving *solving, Error *error) {
    solving->memory_mib = DEFAULT_MEMORY_MIB;
    return option_real(arguments, OPTION_MAX_TIME, 0.001, MAX_SECONDS, &solving->max_seconds,
                       error) &&
           option_int(arguments, OPTION_MEMORY, 1, MAX_MEMORY_MIB, &solving->memory_mib, error);
}

void solving_begin(Solving *solving) {
    solving->solver = solver_open((size_t)solving->memory_mib << 20);
    solving->solver.budget = (Budget){.may_go_on = may_go_on, .context = solving};
    solving->progress = progress_begin(0);
    solving->next_report = solving->progress.began_at + FIRST_REPORT;
    interrupt_catch();
}

SolverStats solving_end(Solving *solving) {
    SolverStats effort = effort_so_far(solving);
    progress_clear(&solving->progress);
    solver_close(&solving->solver);
    return effort;
}

ExitCode solving_exit_code(ExitCode otherwise) {
    return interrupt_signal ? (ExitCode)(EXIT_SIGNALLED + interrupt_signal) : otherwise;
}
