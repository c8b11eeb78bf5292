/* Progress on standard error: one status line on a terminal, and notices that scroll above it. */
#pragma once

#include "base/clock.h"
#include "base/text.h"

typedef struct {
    bool interactive;
    bool line_is_showing;
    Micros began_at;
    long long done_at_start;
    double least_seconds_left; /* a lower bound on the ETA, if the caller knows one */
} Progress;

/* `done` is the work done by earlier runs. It is left out of the pace. */
Progress progress_begin(long long done);
/* Draws a bar with an ETA, on a terminal only. */
void progress_show_bar(Progress *progress, long long done, long long total, const char *unit);
/* Draws any line in the bar's place, cut to the terminal's width. */
void progress_show_line(Progress *progress, const char *line);
/* Prints a permanent line above the status line. */
void progress_notice(Progress *progress, const char *format, ...) PRINTF_LIKE(2);
/* Raw HTTP, a line at a time. */
void progress_trace(Progress *progress, const char *url, bool sent, const char *bytes,
                    size_t length);
void progress_clear(Progress *progress);
