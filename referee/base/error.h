/* The one error type. A function that can fail returns false or NULL and fills in an Error. */
#pragma once

#include "referee/base/text.h"

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,  /* the user can mend it, and nothing was changed */
    ERROR_SYSTEM, /* the disk, the database, a bot that would not start */
    ERROR_DAMAGE, /* a database that does not hold what was written to it */
} ErrorKind;

/* No error when zeroed. Release with error_clear(). */
typedef struct {
    ErrorKind kind;
    char *message; /* names the cause and the way out */
} Error;

/* Only the first error is kept, since later ones tend to follow from it. */
void error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);
/* Puts "context: " before the message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);
void error_clear(Error *error);

/* For `return FAIL(error, ...)`. */
#define FAIL(error, kind, ...) (error_set(error, kind, __VA_ARGS__), false)
#define REFUSE(error, ...) FAIL(error, ERROR_INPUT, __VA_ARGS__)
