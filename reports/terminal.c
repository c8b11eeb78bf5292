#include "reports/terminal.h"

#include "base/unicode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define DAY 86400LL

enum { PLAIN_WIDTH = 100 };

bool terminal_is_interactive(FILE *stream) {
    return isatty(fileno(stream)) && !string_equals(getenv("TERM"), "dumb");
}

int terminal_width(FILE *stream) {
    struct winsize window;
    return ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col
                                                                                : PLAIN_WIDTH;
}

const char *terminal_style(FILE *stream, Style style) {
    /* Blue and yellow, which need no telling of red from green. */
    static const char *const CODES[] = {
        [STYLE_PLAIN] = "\033[0m",
        [STYLE_BOLD] = "\033[1m",
        [STYLE_DIM] = "\033[2m",
        [STYLE_FIRST] = "\033[94m",
        [STYLE_SECOND] = "\033[33m",
        [STYLE_FIRST_KING] = "\033[1;7;94m",
        [STYLE_SECOND_KING] = "\033[1;7;33m",
    };
    const char *no_colour = getenv("NO_COLOR");
    return terminal_is_interactive(stream) && !(no_colour && *no_colour) ? CODES[style] : "";
}

__attribute__((format(printf, 1, 0))) static char *format_safely(const char *format,
                                                                 va_list arguments) {
    Text raw = {0}, safe = {0};
    text_vformat(&raw, format, arguments);
    unicode_escape_lines(&safe, raw.bytes, raw.length);
    text_free(&raw);
    return text_take(&safe);
}

void terminal_print(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_safely(format, arguments);
    va_end(arguments);
    fputs(text, stream);
    free(text);
}

void terminal_paragraph(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = format_safely(format, arguments), *word = text;
    va_end(arguments);
    /* A file or a pipe gets whole lines, which grep can search. */
    int width = terminal_is_interactive(stream) ? terminal_width(stream) : 0;
    for (int column = 0; width > 0 && *word;) {
        char *end = word + strcspn(word, " "), after = *end;
        *end = '\0';
        column += unicode_width(word);
        if (column > width && word > text) {
            word[-1] = '\n';
            column = unicode_width(word);
        }
        *end = after;
        word = end + (after == ' ');
        column++;
    }
    fprintf(stream, "%s\n", text);
    free(text);
}

Duration terminal_duration(double seconds) {
    Duration duration;
    long long whole = llround(seconds);
    if (seconds < 9.95)
        snprintf(duration.text, sizeof duration.text, "%.1f s", seconds);
    else if (whole < 60)
        snprintf(duration.text, sizeof duration.text, "%lld s", whole);
    else if (whole < 3600)
        snprintf(duration.text, sizeof duration.text, "%lld min %02lld s", whole / 60, whole % 60);
    else if (whole < 3 * DAY)
        snprintf(duration.text, sizeof duration.text, "%lld h %02lld min", whole / 3600,
                 whole / 60 % 60);
    else
        snprintf(duration.text, sizeof duration.text, "%.1f days", seconds / DAY);
    return duration;
}
