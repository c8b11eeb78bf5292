/* Which name a mistyped word was meant to be. */
#pragma once

/* Set `typed` and zero the rest. */
typedef struct {
    const char *typed;
    const char *best; /* NULL unless one is close */
    int slips;
} Guess;

/* Borrows the name. */
void guess_consider(Guess *guess, const char *name);
