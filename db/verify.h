/* Checking a whole database: SQLite's own structures, and every game under the rules. */
#pragma once

#include "db/store.h"
#include "referee/base/names.h"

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
