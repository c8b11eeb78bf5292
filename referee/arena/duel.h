/*
 * A duel is a source of games that are counted and not stored: some pairs between two bots that are
 * started for it, and stopped afterwards. A bot that will not start loses every game that is left.
 */
#pragma once

#include "referee/arena/pool.h"

typedef struct Duel Duel;

/* By entrant. */
typedef struct {
    int wins[2];
    int faults[2];  /* games lost so, or by not starting */
    char *fault[2]; /* why it did not start, or else its first fault; or NULL */
    bool would_not_start[2];
    Error error; /* why it could not be played; the counts then mean nothing */
} DuelResult;

/* Borrows the tournament, whose two entrants are commands or strategies, and plays `pairs` of its
 * pairs from `first_pair` on. With none, it only finds out whether the bots start. `on_end` is
 * called once, and may close the duel. */
Duel *duel_open(Pool *pool, const Tournament *tournament, int first_pair, int pairs,
                void (*on_end)(void *context, const DuelResult *result), void *context);
/* Drops the games in progress. */
void duel_close(Duel *duel);
