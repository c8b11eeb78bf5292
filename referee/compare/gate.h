/*
 * Is the new version no worse than the old? Games may be recorded in any order, but pairs are
 * counted in schedule order: short games finish first, and would otherwise bias the test.
 */
#pragma once

#include "referee/formats/format.h"
#include "referee/stats/sprt.h"

typedef struct {
    Sprt sprt;
    bool strict; /* NEW's first fault fails it */
    int max_pairs;
    int max_time_ms; /* for each sitting; 0 for no limit */
} GateRules;

typedef enum {
    GATE_OPEN,
    GATE_ACCEPTED,
    GATE_REJECTED,
    GATE_NEW_FAULTED,
    GATE_BOTH_FAULT,
    GATE_OUT_OF_PAIRS,
    GATE_OUT_OF_OPENINGS,
    GATE_OUT_OF_TIME, /* set by the caller, who has the clock */
} GateEnding;

typedef enum { VERDICT_PASS, VERDICT_FAIL, VERDICT_INCONCLUSIVE } Verdict;

typedef struct {
    int64_t id; /* 0 until it is played */
    bool new_won;
    Reason reason;
} GateGame;

/* By the seat that NEW had. */
typedef struct {
    GateGame games[SEATS];
} GatePair;

/* Release with gate_free(). The tallies are of the counted pairs alone. */
typedef struct {
    const Tournament *tournament; /* borrowed, with its openings */
    GateRules rules;
    LIST(GatePair) pairs;
    int counted; /* so many pairs from the first, those that are no evidence too */
    int no_evidence;
    PairCounts counts, by_size[MAX_SIZE + 1];
    int wins_by_seat[SEATS];
    int faults[2][REASON_COUNT]; /* of VERSION_NEW and VERSION_OLD */
    int64_t first_fault[2];      /* a game's id, or 0 */
    double llr;
    GateEnding ending;
} Gate;

Gate gate_begin(const Tournament *tournament, GateRules rules);
/* Needs only the record's id, fixture, winner and reason. */
void gate_record(Gate *gate, const GameRecord *record);
bool gate_pair_is_evidence(const GatePair *pair);
Verdict gate_verdict(const Gate *gate);
const char *verdict_name(Verdict verdict);
const char *gate_ending_name(GateEnding ending);
void gate_free(Gate *gate);
