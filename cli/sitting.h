/* One sitting of the referee: joins the arena to the writer and the terminal, and runs the loop. */
#pragma once

#include "cli/command.h"
#include "cli/progress.h"
#include "db/store.h"
#include "referee/arena/venue.h"
#include "referee/compare/gate.h"

/* Set `arguments` and `tournament`, and any hooks. Release with sitting_close(). */
typedef struct {
    const Arguments *arguments;
    Tournament tournament;
    const GateRules *gate_rules; /* stored with a new gate */
    Store *store;
    Claims *claims;
    bool is_new;
    int warm_up_ms;
    bool quiet; /* about games, not about trouble */
    /* Optional. Sees each game once it is committed; false ends the sitting there. */
    bool (*on_game)(void *context, const GameRecord *record);
    /* Optional. Draws the progress in place of the bar, ten times a second; false ends the sitting.
     */
    bool (*on_tick)(void *context, Progress *progress);
    void *context;
} Sitting;

/* Claims the tournament's endpoints, and then stores it. */
bool sitting_create(Sitting *sitting, Error *error);
/* The same for a stored tournament, which is loaded already. */
bool sitting_reopen(Sitting *sitting, Error *error);
/* Plays until all is done, an error, or a signal. It says how to resume if that can be done. */
ExitCode sitting_run(Sitting *sitting, Error *error);
void sitting_close(Sitting *sitting);
