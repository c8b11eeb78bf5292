/* Does the new version play the old one's moves? Compares the games of FORMAT_COMPARISON. */
#pragma once

#include "referee/formats/schedule.h"

typedef struct {
    int64_t id; /* 0 until it is played */
    uint64_t fingerprint;
    bool ended_in_fault;
} DiffGame;

/* One opening from one seat, as NEW played it, as OLD did, and as OLD did again. */
typedef struct {
    DiffGame new, old, old_again;
} DiffCase;

typedef enum {
    DIFF_SAME,
    DIFF_FAULTED, /* nothing differs, but faults cut half or more of the games short */
    DIFF_DIFFERENT,
    DIFF_NOT_DETERMINISTIC,
} DiffResult;

/* Empty when zeroed. Release with free(cases.items). */
typedef struct {
    LIST(DiffCase) cases;
    int compared;          /* how many cases, from the first on, have been compared */
    int different, faults; /* cases in which NEW differs, and in which a fault ended OLD's game */
    int64_t first_fault;   /* the id of OLD's game in the first of those, or 0 */
    DiffResult result;
    int64_t expected, actual; /* the games that show it: OLD's, and NEW's or OLD's second */
} Diff;

void diff_record(Diff *diff, const GameRecord *record);
/* Whether two games differ, so that `expected` and `actual` are set. */
bool diff_has_divergence(const Diff *diff);
/* The first ply, from 1, at which two games on one opening differ. */
int diff_first_ply(const GameRecord *a, const GameRecord *b);
