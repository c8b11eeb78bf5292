/* Entering the teams of a sign-up sheet. */
#pragma once

#include "app/enter.h"
#include "cli/options.h"

/* Adds the entrants of --roster, and says on standard error which rows it leaves out. The error
 * lists every problem, by line. */
bool roster_read(const Arguments *arguments, Tournament *tournament, Lineup *lineup, Error *error);
/* Says which columns of a roster, or of any other sheet, were taken, unless the description is
 * empty. */
void roster_tell_columns(const char *path, const Text *description);
