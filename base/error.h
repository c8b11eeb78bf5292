/* The one error type. A function that can fail returns false or NULL and fills in an Error. */
#pragma once

#include "base/text.h"

typedef enum {
    ERROR_NONE,
    ERROR_INPUT,  /* the user can mend it, and nothing was changed */
    ERROR_SYSTEM, /* the disk, the database, a bot that would not start */
    ERROR_DAMAGE, /* a database that does not hold what was written to it */
} ErrorKind;

/* Tags trouble that has a way out, for a front end to word. The program numbers its own causes on
 * from these. */
typedef int Cause;

enum {
    NO_CAUSE,
    CAUSE_OTHER_ENCODING,
    CAUSE_UNCLEAR_COLUMNS, /* the subject is a choice of columns, as an example */
    FIRST_OWN_CAUSE,
};

/* No error when zeroed. Release with error_clear(). */
typedef struct {
    ErrorKind kind;
    char *message; /* what went wrong */
    Cause cause;
    char *subject; /* what the way out must name, for a cause that needs it; or NULL */
} Error;

/* Only the first error is kept, since later ones tend to follow from it. */
void error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3);
void error_because(Error *error, ErrorKind kind, Cause cause, const char *format, ...)
    PRINTF_LIKE(4);
/* Does nothing if `from` is NULL or no error. */
void error_copy(Error *error, const Error *from);
/* Puts "context: " before the message. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);
void error_clear(Error *error);

/* For `return FAIL(error, ...)`. */
#define FAIL(error, kind, ...) (error_set(error, kind, __VA_ARGS__), false)
#define REFUSE(error, ...) FAIL(error, ERROR_INPUT, __VA_ARGS__)
#define REFUSE_FOR(error, cause, ...) (error_because(error, ERROR_INPUT, cause, __VA_ARGS__), false)
