/* Carrying on with a stored tournament. */
#pragma once

#include "cli/sitting.h"

/* The `kings resume` line for it. Caller frees. */
char *resuming_command(const Arguments *arguments, const Tournament *tournament);
/* `run --resume`: like sitting_create(), but the tournament of that name, or else the latest if it
 * is unfinished, is reopened in place of the new one. */
bool resuming_open_or_create(Sitting *sitting, Error *error);
