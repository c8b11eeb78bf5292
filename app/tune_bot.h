/*
 * Tunes the parameters of any bot that we can start, by SPSA (referee/tuning/spsa.h), and then
 * gates the result against the start. Only the gate goes into the database. The steps' scores are
 * kept in a checkpoint, from which the same request resumes.
 */
#pragma once

#include "app/run.h"
#include "referee/tuning/spsa.h"

enum { MAX_STEP_PAIRS = 1000 };

typedef struct {
    Parameters parameters;
    /* A gate's settings, but for two things: its one entrant's address is a pattern for the
     * parameters, and its pairs are those of one step. */
    Tournament settings;
    int steps;
    const char *checkpoint;
    GateRules rules;
    GateBudget budget;
    Adjustments adjustments; /* for a gate that is resumed */
} BotTuningRequest;

/* None may be NULL. */
typedef struct {
    void (*began)(void *context, const Spsa *spsa); /* after reading any checkpoint */
    void (*stepped)(void *context, const Spsa *spsa);
    /* Once for each version that faults or will not start. Steps count from 1. */
    void (*faulted)(void *context, int step, const char *what);
    void *context;
} BotTuningObserver;

/* Release with spsa_free(). */
typedef struct {
    Spsa spsa;
    uint64_t run; /* tells it from any other run, even one with the same settings */
} BotTuning;

/* Plays the steps that are left. False after an error or an interrupt. */
bool tune_bot(Session *session, const BotTuningRequest *request, const BotTuningObserver *observer,
              BotTuning *tuning, Error *error);
/* Then plays the gate, on openings that no step used, or resumes it if it is stored. Gives false,
 * and fills in the outcome, as resume() does. */
bool tune_bot_gate(Session *session, const BotTuningRequest *request, const BotTuning *tuning,
                   Outcome *outcome, Error *error);
