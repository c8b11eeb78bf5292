/* The standard suite of test positions, and the making of others like it. */
#pragma once

#include "base/text.h"

enum { STANDARD_SUITE_SEED = 1, STANDARD_HARD_CASES = 40 };

/* What suite_make() gives for the standard seed and number of cases. */
const char *standard_suite(void);

/* Hears how many of the positions have been found. */
typedef void SuiteProgress(void *context, int found, int wanted);

/* The text of a suite, which is the same on every machine. It has six easy and two medium cases for
 * each hard one. With more cases, each grade starts with the same ones. `progress` may be NULL.
 * Caller frees. */
char *suite_make(uint64_t seed, int hard_cases, SuiteProgress *progress, void *context);
