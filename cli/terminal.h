/* What a standard stream can show, and how to print on it safely. */
#pragma once

#include "reports/output.h"

bool terminal_is_interactive(FILE *stream);
/* In columns. A file or a pipe counts as 100 wide. */
int terminal_width(FILE *stream);
/* Describes a stream to the reports. Their warnings go to standard error. */
Output terminal_output(FILE *stream, OutputFormat format);

/* printf that escapes every control code but the line end. Use it for text from users or bots. */
void terminal_print(FILE *stream, const char *format, ...) PRINTF_LIKE(2);
/* The same for one paragraph, which is wrapped to a terminal's width. */
void terminal_paragraph(FILE *stream, const char *format, ...) PRINTF_LIKE(2);

static inline Duration terminal_duration(double seconds) {
    return output_duration(seconds);
}
