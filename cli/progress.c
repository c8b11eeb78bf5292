/*
 * The status line has no line end. It is redrawn by returning to the start of the line and erasing
 * it, and is erased before any notice is printed. The ETA extrapolates the pace since
 * progress_begin().
 */
#include "cli/progress.h"

#include "base/memory.h"
#include "base/unicode.h"
#include "cli/terminal.h"
#include "referee/formats/forecast.h"

#include <string.h>

#define ERASE_LINE "\r\033[K"

enum { BAR_WIDTH = 30 };

Progress progress_begin(long long done) {
    return (Progress){.interactive = terminal_is_interactive(stderr),
                      .began_at = clock_steady(),
                      .done_at_start = done};
}

void progress_clear(Progress *progress) {
    if (progress->line_is_showing)
        fputs(ERASE_LINE, stderr);
    progress->line_is_showing = false;
}

void progress_show_line(Progress *progress, const char *line) {
    if (!progress->interactive)
        return;
    /* A line that wrapped could not be erased. */
    char *fitted = unicode_shorten(line, terminal_width(stderr) - 1);
    fprintf(stderr, ERASE_LINE "%s", fitted);
    progress->line_is_showing = true;
    free(fitted);
}

void progress_show_bar(Progress *progress, long long done, long long total, const char *unit) {
    Text line = {0};
    double share = total > 0 ? (double)LESSER(done, total) / (double)total : 1;
    int width = LESSER(BAR_WIDTH, terminal_width(stderr) / 3), filled = (int)(share * width);
    text_repeat(&line, "█", filled);
    text_repeat(&line, "░", width - filled);
    text_format(&line, " %3d%%  %lld/%lld %s  ETA ", (int)(100 * share), done, total, unit);
    Workload all = {done - progress->done_at_start, total - done,
                    (double)(clock_steady() - progress->began_at) / SECONDS(1)};
    double left = forecast_seconds_left(NULL, 0, all);
    text_add(&line, left < 0 ? "unknown"
                             : terminal_duration(GREATER(left, progress->least_seconds_left)).text);
    progress_show_line(progress, text_string(&line));
    text_free(&line);
}

void progress_notice(Progress *progress, const char *format, ...) {
    Text line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&line, format, arguments);
    va_end(arguments);
    progress_clear(progress);
    terminal_paragraph(stderr, "%s", text_string(&line));
    text_free(&line);
}

void progress_trace(Progress *progress, const char *url, bool sent, const char *bytes,
                    size_t length) {
    for (const char *end = bytes + length, *next; bytes < end; bytes = next) {
        const char *stop = memchr(bytes, '\n', (size_t)(end - bytes));
        next = stop ? stop + 1 : end;
        stop = stop ? stop : end;
        stop -= stop > bytes && stop[-1] == '\r';
        Text line = {0};
        unicode_escape(&line, bytes, (size_t)(stop - bytes));
        progress_notice(progress, "%s %c %s", url, sent ? '>' : '<', text_string(&line));
        text_free(&line);
    }
}
