/* Which name a mistyped word was meant to be. */
#pragma once

#include <stdbool.h>

/* Set `typed` and zero the rest. */
typedef struct {
    const char *typed;
    const char *best; /* NULL unless one is close */
    int slips;
} Guess;

/* Borrows the name. True if it is the best so far. */
bool guess_consider(Guess *guess, const char *name);
