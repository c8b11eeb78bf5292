/* What --grades does, for each command that takes it. */
#pragma once

#include "cli/options.h"
#include "db/store.h"

/* Prints the tournament's grades, and writes them to the file as CSV. */
bool grading_report(const Arguments *arguments, Store *store, int64_t tournament, Error *error);
