#include "base/error.h"

#include <stdlib.h>

__attribute__((format(printf, 4, 0))) static void set(Error *error, ErrorKind kind, Cause cause,
                                                      const char *format, va_list arguments) {
    if (error->kind != ERROR_NONE)
        return;
    Text message = {0};
    text_vformat(&message, format, arguments);
    *error = (Error){kind, text_take(&message), cause};
}

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set(error, kind, NO_CAUSE, format, arguments);
    va_end(arguments);
}

void error_because(Error *error, ErrorKind kind, Cause cause, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set(error, kind, cause, format, arguments);
    va_end(arguments);
}

void error_copy(Error *error, const Error *from) {
    if (error->kind == ERROR_NONE && from && from->kind != ERROR_NONE)
        *error = (Error){from->kind, string_copy(from->message), from->cause,
                         string_copy(from->subject)};
}

void error_prefix(Error *error, const char *format, ...) {
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    text_format(&message, ": %s", error->message);
    free(error->message);
    error->message = text_take(&message);
}

void error_clear(Error *error) {
    free(error->message);
    free(error->subject);
    *error = (Error){0};
}
