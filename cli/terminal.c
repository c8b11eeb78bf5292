#include "cli/terminal.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { PLAIN_WIDTH = 100 };

/* The command line's words for each way out that a report mentions. */
static const char *const HINTS[HINT_COUNT] = {
    [HINT_PAIR_LIMIT] = "--max-pairs",
    [HINT_TIME_LIMIT] = "--max-time",
    [HINT_MIN_PAIRS] = " (--min-pairs)",
    [HINT_STRICT] = "--strict",
    [HINT_MORE_SIZES] = "A wider --sizes",
    [HINT_RANDOM_OPENINGS] = "--openings random",
    [HINT_BOTH_TIME_OUT] = " Raise --timeout or lower --instances.",
    [HINT_CORNERS_OR_BUG] = " kings check will tell.",
    [HINT_SHARED_BUG] = " kings check may find it.",
    [HINT_FULL_LIST] = "; --json lists them all",
    [HINT_SHOW_GAME] = "kings show ",
    [HINT_FIRST_FAULT] = "kings show",
    [HINT_NOT_DETERMINISTIC] = ", or use kings gate",
    [HINT_SAME_FAULTS] = " kings check may find the cause.",
    [HINT_REPEATS] = "; --openings random avoids them",
    [HINT_LIKELY_TIME] = " kings check estimates the likely time.",
    [HINT_SEED] = "--seed",
    [HINT_SOLVE_LONGER] = " A longer --max-time may prove more.",
    [HINT_TRUST_CERTIFICATE] = ". To trust a certificate of its own, give that file as --ca-file",
};

bool terminal_is_interactive(FILE *stream) {
    return isatty(fileno(stream)) && !string_equals(getenv("TERM"), "dumb");
}

int terminal_width(FILE *stream) {
    struct winsize window;
    if (ioctl(fileno(stream), TIOCGWINSZ, &window) != 0 || window.ws_col == 0)
        return PLAIN_WIDTH;
    return window.ws_col;
}

Output terminal_output(FILE *stream, OutputFormat format) {
    const char *no_colour = getenv("NO_COLOR");
    bool is_interactive = terminal_is_interactive(stream);
    /* A file or a pipe gets whole lines, which grep can search. */
    return (Output){.format = format,
                    .stream = stream,
                    .warnings = stderr,
                    .width = terminal_width(stream),
                    .warnings_width = terminal_is_interactive(stderr) ? terminal_width(stderr) : 0,
                    .wraps = is_interactive,
                    .colours = is_interactive && !(no_colour && *no_colour),
                    .hints = HINTS};
}

void terminal_print(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    output_vprint((Output){.stream = stream}, false, format, arguments);
    va_end(arguments);
}

void terminal_paragraph(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    output_vprint(terminal_output(stream, OUTPUT_TEXT), true, format, arguments);
    va_end(arguments);
}
