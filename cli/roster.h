/* The sign-up sheet: a name and a URL in each row. */
#pragma once

#include "app/enter.h"

/* Adds its entrants. The error lists every problem, by line. */
bool roster_read(const char *path, bool allow_commands, Lineup *lineup, Error *error);
