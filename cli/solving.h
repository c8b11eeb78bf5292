/* What `solve` and `show --analyse` share: the solver's options, its progress line, and Ctrl-C. */
#pragma once

#include "app/solve.h"
#include "cli/command.h"
#include "cli/progress.h"

typedef struct {
    SolveOptions options;
    Progress progress;
    double next_report; /* in seconds since the solver began */
} Solving;

/* Reads --max-time and --memory. */
bool solving_read_options(const Arguments *arguments, Solving *solving, Error *error);
/* From now on progress is shown, and a signal stops the solver rather than the program. */
const SolveOptions *solving_begin(Solving *solving);
/* The code for the signal that stopped the solver, if one did. */
ExitCode solving_exit_code(ExitCode otherwise);
