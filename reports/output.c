/*
 * All text is formatted first and escaped afterwards, so a name or a reply cannot send control
 * codes to a screen. Colour codes are therefore written with plain stdio, never with
 * output_print().
 */
#include "reports/output.h"

#include "base/unicode.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DAY 86400LL

Output output_warnings(Output output) {
    return (Output){.stream = output.warnings,
                    .width = output.warnings_width,
                    .wraps = output.warnings_width > 0};
}

const char *output_hint(Output output, Hint hint) {
    /* The other hints are whole clauses, and a sentence reads well without them. */
    static const char *const NEUTRAL[HINT_COUNT] = {
        [HINT_PAIR_LIMIT] = "the limit on pairs",
        [HINT_TIME_LIMIT] = "the time limit",
        [HINT_STRICT] = "a strict gate",
        [HINT_MORE_SIZES] = "A wider range of sizes",
        [HINT_RANDOM_OPENINGS] = "A random choice of openings",
        [HINT_FIRST_FAULT] = "Game",
        [HINT_SEED] = "The seed",
    };
    const char *words = output.hints ? output.hints[hint] : NEUTRAL[hint];
    return words ? words : "";
}

const char *output_style(Output output, Style style) {
    /* Blue and yellow, because many people cannot tell red from green. */
    static const char *const CODES[] = {
        [STYLE_PLAIN] = "\033[0m",
        [STYLE_BOLD] = "\033[1m",
        [STYLE_DIM] = "\033[2m",
        [STYLE_FIRST] = "\033[94m",
        [STYLE_SECOND] = "\033[33m",
        [STYLE_FIRST_KING] = "\033[1;7;94m",
        [STYLE_SECOND_KING] = "\033[1;7;33m",
    };
    return output.colours ? CODES[style] : "";
}

/* Turns spaces into line ends, in place. A word that is wider than a line stays whole. */
static void wrap(char *text, int width) {
    int column = 0;
    for (char *word = text; *word; column++) {
        char *end = word + strcspn(word, " "), after = *end;
        *end = '\0';
        column += unicode_width(word);
        if (column > width && word > text) {
            word[-1] = '\n';
            column = unicode_width(word);
        }
        *end = after;
        word = end + (after == ' ');
    }
}

void output_vprint(Output output, bool is_paragraph, const char *format, va_list arguments) {
    Text raw = {0}, escaped = {0};
    text_vformat(&raw, format, arguments);
    unicode_escape_lines(&escaped, raw.bytes, raw.length);
    char *text = text_take(&escaped);
    if (is_paragraph && output.wraps)
        wrap(text, output.width);
    fprintf(output.stream, "%s%s", text, is_paragraph ? "\n" : "");
    free(text);
    text_free(&raw);
}

void output_print(Output output, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    output_vprint(output, false, format, arguments);
    va_end(arguments);
}

void output_paragraph(Output output, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    output_vprint(output, true, format, arguments);
    va_end(arguments);
}

Duration output_duration(double seconds) {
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
