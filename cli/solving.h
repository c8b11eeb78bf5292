/* A solver run from the command line: its limits, its progress, and Ctrl-C. */
#pragma once

#include "bots/engine/solver/solver.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "referee/rules/proof.h"
#include "reports/solution.h"

typedef struct {
    Solver solver;
    const Solution *solution; /* the one being worked on */
    const int *ply;           /* and its ply, if that changes; or NULL */
    double max_seconds;       /* 0 for no limit */
    int memory_mib;
    Progress progress;
    Micros next_report;
} Solving;

/* Reads --max-time and --memory. */
bool solving_read_options(const Arguments *arguments, Solving *solving, Error *error);
/* Starts the clock. Until solving_end(), a signal stops the solver and not the program. */
void solving_begin(Solving *solving);
/* Frees the solver. */
SolverStats solving_end(Solving *solving);
/* The code for the signal that stopped the solver, if one did. */
ExitCode solving_exit_code(ExitCode otherwise);
