/* The terminal's side of a session: it shows progress and notices, passes signals on, and prints
 * how a tournament or a gate came out. */
#pragma once

#include "app/run.h"
#include "cli/command.h"
#include "cli/progress.h"

typedef struct {
    Session session;
    const Arguments *arguments;
    Progress progress;
    bool is_checking; /* the report will say all that notices would */
    Micros logged_at; /* a gate's status line */
    int logged_pairs;
} Console;

/* Reads the session's options. Close it even if this fails. */
bool console_open(Console *console, const Arguments *arguments, Error *error);
/* Refuses report files that cannot be written, so that this is not found out after an hour's play.
 */
bool console_check_report_files(const Arguments *arguments, Error *error);
/* Prints the standings, the grades or the verdict if it `is_complete`, and writes report files. */
ExitCode console_report(Console *console, const Outcome *outcome, bool is_complete, Error *error);
/* Gives `code`, unless a signal came before the work was complete. */
ExitCode console_close(Console *console, bool is_complete, ExitCode code, Error *error);

/* The `kings resume` line for that tournament. Caller frees. */
char *console_resume_command(const Arguments *arguments, const char *tournament);
