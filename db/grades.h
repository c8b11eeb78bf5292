/* A class's grades, worked out from the stored games of a gauntlet that has benchmarks. */
#pragma once

#include "db/store.h"
#include "referee/formats/tournament.h"

typedef struct {
    int wins, games;
} Score;

/* What one entrant did. Only a student has scores. */
typedef struct {
    Score *scores; /* against each benchmark, by its number */
    char *version; /* of its latest game, if it gave one */
    bool is_late;  /* it played under another version than the one that a league had frozen */
    int faults;
    int forfeits; /* the faults that are games lost unplayed */
    /* The earliest fault, if it has any: */
    int64_t fault_game;
    char *fault_reason, *fault_detail;
} GradeRow;

/* Release with grades_free(). */
typedef struct {
    Tournament tournament;
    LIST(GradeRow) rows; /* by entrant number */
} Grades;

/* Refuses a tournament that has no benchmarks. */
bool grades_check(const Tournament *tournament, Error *error);
/* Counts the games that are neither void nor a disqualified entrant's, whether or not the
 * tournament is finished. */
bool grades_load(Store *store, int64_t tournament, Grades *grades, Error *error);
void grades_free(Grades *grades);
