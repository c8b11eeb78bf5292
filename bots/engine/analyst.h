/* Finds the move that lost a game: by proof where the solver can, and else by the judge's word. */
#pragma once

#include "referee/game/analysis.h"

typedef struct {
    int64_t proof_nodes;  /* for the solver */
    int64_t survey_nodes; /* for a first look at all the loser's turns together */
    int64_t review_nodes; /* for a second look at each of the few that seem worst */
    size_t table_bytes;   /* for the solver */
    /* Unless this is 0, the solver then goes on with such a table, until done or cancelled. */
    size_t further_table_bytes;
    /* Is polled now and then, and may be NULL. `proofs` is the solver's work so far. */
    bool (*may_go_on)(void *context, const Postmortem *proofs, int64_t nodes);
    void *context;
} Analyst;

/* An effort of 1 takes about a second a game. */
Analyst analyst_with_effort(int effort);
/*
 * The same game and limits always give the same analysis. False if it was cancelled, in which case
 * `analysis` holds what had been found by then. Leaves its effort and its time to the caller.
 */
bool analyst_run(const Analyst *analyst, const GameRecord *record, Analysis *analysis);
