/* Comparing two versions of a bot: by their results, in a gate, or by their moves, in a diff. */
#pragma once

#include "app/session.h"
#include "referee/compare/diff.h"

/* Each is 0 to leave the gate's rule as it is. */
typedef struct {
    int min_pairs, max_pairs, max_time_ms;
} GateBudget;

/*
 * These two give false after an error or an interrupt. Unless the request was refused, `gate` says
 * how far it got even so. It borrows the tournament; release it with gate_free().
 */
bool gate_run(Session *session, Tournament *tournament, GateRules rules, GateBudget budget,
              Gate *gate, Error *error);
bool gate_resume(Session *session, Tournament *tournament, GateBudget budget, Gate *gate,
                 Error *error);

/* The tournament's entrants are NEW, OLD and their opponent. False after an error or an interrupt.
 */
bool diff_run(Session *session, Tournament *tournament, Diff *diff, Error *error);
