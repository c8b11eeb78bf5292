/* Checking a whole database: SQLite's own structures, every game under the rules, every
 * knockout's bracket against its results, and every ladder's points against its games. */
#pragma once

#include "base/names.h"
#include "db/store.h"
#include "referee/formats/schedule.h"

enum { PROBLEMS_LISTED = 100 };

/* Zero it first. Release `problems` with strings_free(). */
typedef struct {
    long long games, problem_count;
    Strings problems; /* the first PROBLEMS_LISTED */
} Verification;

/* Takes over the sentence. */
void verification_add(Verification *verification, char *problem);
/* Fails if the checking could not be finished, whether through damage or otherwise. */
bool verify_store(Store *store, Verification *verification, Error *error);
/* A sentence on what is wrong with a knockout's bracket, or NULL. Caller frees. */
char *verify_bracket(const Schedule *schedule);
