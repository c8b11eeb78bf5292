/*
 * Where a report goes, and in what format. A front end fills in an Output and passes it by value,
 * so that a report never has to know whether it is writing to a screen, a file or a web response.
 */
#pragma once

#include "base/text.h"

#include <stdio.h>

typedef enum { OUTPUT_TEXT, OUTPUT_JSON, OUTPUT_CSV } OutputFormat;

/* The places in a report where a front end may name one of its own flags, commands or buttons. */
typedef enum {
    HINT_PAIR_LIMIT,
    HINT_TIME_LIMIT,
    HINT_MIN_PAIRS,
    HINT_STRICT,
    HINT_MORE_SIZES,
    HINT_RANDOM_OPENINGS,
    HINT_BOTH_TIME_OUT,
    HINT_CORNERS_OR_BUG,
    HINT_SHARED_BUG,
    HINT_FULL_LIST,
    HINT_SHOW_GAME,
    HINT_FIRST_FAULT,
    HINT_NOT_DETERMINISTIC,
    HINT_SAME_FAULTS,
    HINT_REPEATS,
    HINT_LIKELY_TIME,
    HINT_SEED,
    HINT_SOLVE_LONGER,
    HINT_TRUST_CERTIFICATE,
    HINT_COUNT
} Hint;

typedef struct {
    OutputFormat format;
    FILE *stream;
    FILE *warnings;     /* for warnings that must not be mixed into `stream` */
    int width;          /* in columns; a crosstable or a bracket is drawn only if it fits */
    int warnings_width; /* 0 if warnings are not to be wrapped */
    bool wraps;         /* wrap paragraphs and cut tables to `width`; else lines stay whole */
    bool colours;
    bool is_for_excel;        /* CSV begins with a byte-order mark */
    const char *const *hints; /* the front end's words, indexed by Hint; may be NULL */
} Output;

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_FIRST,
    STYLE_SECOND,
    STYLE_FIRST_KING,
    STYLE_SECOND_KING
} Style;

/* The same destination's stream for warnings. */
Output output_warnings(Output output);
/* The front end's words for a hint, or else neutral ones, which may be "". */
const char *output_hint(Output output, Hint hint);
/* The ANSI codes that switch to a style, or "" without colours. */
const char *output_style(Output output, Style style);

/* printf that escapes every control code but the line end. Use it for text from users or bots. */
void output_print(Output output, const char *format, ...) PRINTF_LIKE(2);
/* The same for one paragraph, which is wrapped and given a line end. */
void output_paragraph(Output output, const char *format, ...) PRINTF_LIKE(2);
void output_vprint(Output output, bool is_paragraph, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

typedef struct {
    char text[32];
} Duration;

/* "4.2 s", "3 min 20 s", "2 h 05 min" */
Duration output_duration(double seconds);
