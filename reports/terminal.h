/* What a stream can show, and printing text on it safely. */
#pragma once

#include "base/text.h"

#include <stdio.h>

typedef enum {
    STYLE_PLAIN,
    STYLE_BOLD,
    STYLE_DIM,
    STYLE_FIRST,
    STYLE_SECOND,
    STYLE_FIRST_KING,
    STYLE_SECOND_KING
} Style;

bool terminal_is_interactive(FILE *stream);
/* In columns. A file or a pipe counts as 100 wide. */
int terminal_width(FILE *stream);
/* The codes that switch to a style; "" off a terminal, or under NO_COLOR. */
const char *terminal_style(FILE *stream, Style style);
/* printf, with every control code but the line end spelt out. For text that is not all ours. */
void terminal_print(FILE *stream, const char *format, ...) PRINTF_LIKE(2);
/* The same for one paragraph, which is wrapped to the width. */
void terminal_paragraph(FILE *stream, const char *format, ...) PRINTF_LIKE(2);

typedef struct {
    char text[32];
} Duration;

/* "4.2 s", "3 min 20 s", "2 h 05 min" */
Duration terminal_duration(double seconds);
