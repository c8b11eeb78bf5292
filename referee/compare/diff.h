/* Does the new version play the old one's moves? Compares the games of FORMAT_DIFF. */
#pragma once

#include "referee/formats/format.h"

typedef struct {
    int64_t id; /* 0 until it is played */
    uint64_t fingerprint;
} DiffGame;

/* One opening from one seat, as NEW played it, as OLD did, and as OLD did again. */
typedef struct {
    DiffGame new, old, old_again;
} DiffCase;

typedef enum { DIFF_SAME, DIFF_DIFFERENT, DIFF_NOT_DETERMINISTIC } DiffResult;

/* Empty when zeroed. Release with free(cases.items). */
typedef struct {
    LIST(DiffCase) cases;
    int compared;          /* so many cases from the first */
    int different, faults; /* cases in which NEW differs, and in which OLD ended in a fault */
    DiffResult result;
    int64_t expected, actual; /* the games that show it: OLD's, and NEW's or OLD's second */
} Diff;

void diff_record(Diff *diff, const GameRecord *record);
/* The first ply, from 1, at which two games on one opening part. */
int diff_first_ply(const GameRecord *a, const GameRecord *b);
