#include "referee/base/error.h"

#include <stdlib.h>

void error_set(Error *error, ErrorKind kind, const char *format, ...) {
    if (error->kind != ERROR_NONE)
        return;
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    *error = (Error){kind, text_take(&message)};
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
    *error = (Error){0};
}
