/* What add, withdraw, set-url and void share. */
#pragma once

#include "cli/command.h"
#include "cli/lineup.h"
#include "db/actions.h"

#define ORGANIZER_OPTIONS                                                                          \
    {OPTION_DB}, {OPTION_TOURNAMENT}, {                                                            \
        OPTION_NOTE                                                                                \
    }

typedef bool Change(const Arguments *arguments, Actions *actions, Error *error);

/* Makes the change in one transaction, and says what follows. `game`, unless 0, picks the
 * tournament. */
ExitCode organizer_act(const Arguments *arguments, int64_t game, Change *change, Error *error);
bool organizer_find_entrant(const Tournament *tournament, const char *name, int *number,
                            Error *error);
/* Reserves the names and endpoints of all who are still in, but for entrant `except`. */
void organizer_reserve_others(const Tournament *tournament, int except, Lineup *lineup);
