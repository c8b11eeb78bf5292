/* Running an event, and resuming an event or a gate. */
#pragma once

#include "app/compare.h"
#include "app/plan.h"
#include "db/leaderboard.h"

typedef struct {
    const char *name; /* NULL for the latest that is unfinished */
    Adjustments adjustments;
    GateBudget budget;
    bool must_be_gate, must_have_benchmarks;
} ResumeRequest;

/* Release with outcome_free(). */
typedef struct {
    Tournament tournament;
    Leaderboard leaderboard; /* of an event that was played to its end */
    Gate gate;               /* of a gate, however far it got; its tournament is NULL otherwise */
} Outcome;

/* Completes the request's tournament, with its entrants in order, and stores nothing. */
bool run_plan(Session *session, RunRequest *request, Error *error);
/* These two give false after an error or an interrupt. `run` takes the request's tournament over.
 */
bool run(Session *session, RunRequest *request, Outcome *outcome, Error *error);
bool resume(Session *session, const ResumeRequest *request, Outcome *outcome, Error *error);

void outcome_free(Outcome *outcome);
