/* The event loop of a command that talks to bots, with its signals and its standard error. */
#pragma once

#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "referee/arena/venue.h"

typedef struct Console {
    uv_loop_t loop;
    VenueOptions venue; /* its context is this console */
    Progress progress;
    uv_signal_t signals[INTERRUPT_SIGNAL_COUNT];
    int signal_number; /* the first that came */
    void (*on_interrupt)(struct Console *console);
    char *log_directory;
} Console;

/* `on_interrupt` must wind everything up, so that the loop ends. */
void console_open(Console *console, const Arguments *arguments, Claims *claims,
                  void (*on_interrupt)(Console *));
/* Runs the loop to its end and closes it. EXIT_DONE unless a signal came. */
ExitCode console_run(Console *console);
