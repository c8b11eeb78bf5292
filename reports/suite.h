/* What a bot made of a suite. */
#pragma once

#include "referee/suite/suite.h"
#include "reports/output.h"

typedef struct {
    const char *bot, *name; /* the bot's name, and the suite's */
    const Suite *suite;
} SuiteRun;

/* As text, which draws each failure, or as JSON. */
void suite_report(const SuiteRun *run, Output output);
/* One test case for each position. `trouble` is why any were not asked, or NULL. Caller frees. */
char *suite_junit(const SuiteRun *run, const char *trouble);
