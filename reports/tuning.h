/* What SPSA found, and the path by which it got there. */
#pragma once

#include "referee/compare/gate.h"
#include "referee/tuning/spsa.h"
#include "reports/data.h"

/* "Step 20 of 200: edge=7.3 caution=0.250". Caller frees. */
char *tuning_status_line(const Spsa *spsa, int steps);
/* As text: a row for each parameter, and any warnings. */
void tuning_report_parameters(const Spsa *spsa, Output output);
/* As JSON, or as CSV with a row for each step. `bot` is the result as a command line names it.
 */
void tuning_report_data(const Spsa *spsa, const char *bot, const Gate *gate, Output output);
