/*
 * Is the new version no worse than the old? The gate feeds pairs of games to an SPRT, and a fault
 * is a loss for whichever side made it. A pair that each side lost once by a fault says nothing
 * about either, and is left out. docs/ratings.md gives the reasons and the error rates.
 *
 * Games may be recorded in any order, but pairs are counted in schedule order: short games finish
 * first, and would otherwise bias the test. So a gate follows from its stored games alone.
 */
#pragma once

#include "referee/formats/schedule.h"
#include "referee/stats/sprt.h"

/* Random faults leave out at most about half of the pairs. More than that is a shared bug. */
enum { BOTH_FAULT_PERCENT = 50 };

typedef struct {
    Sprt sprt;
    bool strict;   /* NEW's first fault fails it */
    int min_pairs; /* it cannot pass sooner, but it can fail */
    int max_pairs;
    int max_time_ms;        /* for each run or resume; 0 for no limit */
    int both_fault_percent; /* with more of the pairs left out, it is inconclusive */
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

/* The games are indexed by the seat that NEW had. */
typedef struct {
    GateGame games[SEATS];
    LIST(GateGame) void_games; /* they score nothing, but their faults are counted */
} GatePair;

/* Release with gate_free(). The tallies are of the counted pairs alone. */
typedef struct {
    const Tournament *tournament; /* borrowed, with its openings */
    GateRules rules;
    LIST(GatePair) pairs;
    int counted;     /* how many pairs, from the first on, are in the tallies */
    int no_evidence; /* of those, the pairs left out because both sides faulted */
    PairCounts counts, by_size[MAX_SIZE + 1];
    int wins_by_seat[SEATS];
    int faults[2][REASON_COUNT]; /* of VERSION_NEW and VERSION_OLD */
    int64_t first_fault[2];      /* a game's id, or 0 */
    double llr;
    GateEnding ending;
} Gate;

Gate gate_begin(const Tournament *tournament, GateRules rules);
/* Needs only id, fixture, winner, reason and is_void. A void game must come before its replay. */
void gate_record(Gate *gate, const GameRecord *record);
bool gate_pair_is_evidence(const GatePair *pair);
int gate_total_faults(const Gate *gate, int version);
Verdict gate_verdict(const Gate *gate);
const char *verdict_name(Verdict verdict);
const char *gate_ending_name(GateEnding ending);
void gate_free(Gate *gate);
