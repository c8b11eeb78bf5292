/*
 * The file from which a tuning run resumes. It is lines of text: a title with the format's version,
 * the run's settings as "key = value", a body that is the run's own business, and a checksum.
 */
#pragma once

#include "base/error.h"

enum { CHECKPOINT_LIMIT_MIB = 4 };

/* Both are whole lines. `settings` holds everything that affects the result. Caller frees. */
char *checkpoint_seal(const char *settings, const char *body);
/* The body. Refuses a damaged text, or one with other settings. Caller frees. */
char *checkpoint_unseal(const char *text, const char *settings, Error *error);
bool checkpoint_refuse_as_damaged(Error *error);
/* Leaves `seed` alone if the text has none. */
void checkpoint_peek_seed(const char *text, uint64_t *seed);
