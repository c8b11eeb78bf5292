/* A bulletin says what a tournament's referee is doing just now: the things that are never stored,
 * such as the games in progress. */
#pragma once

#include "base/memory.h"
#include "referee/game/record.h"

enum { MAX_AWAITED = 10 };

/* Why no game is being played. */
typedef struct {
    enum { WAIT_NONE, WAIT_FOR_START, WAIT_FOR_ABSENT, WAIT_FOR_NETWORK } kind;
    int count;            /* of the entrants that are awaited */
    int who[MAX_AWAITED]; /* the first of them */
    Micros until;         /* by the calendar; 0 if it has no set end */
} Wait;

void wait_add(Wait *wait, int entrant);

typedef struct {
    Micros started_at;
    Fixture fixture;
    int plies, given;
    Opening opening;
    Square moves[MAX_PLIES];
} GameInProgress;

GameInProgress game_in_progress(const GameRecord *record);

/* Release with free(games.items). */
typedef struct {
    Wait wait;
    double seconds_left; /* negative if it is not known */
    /* A game that has ended stays here until it has been stored. */
    LIST(GameInProgress) games;
} Bulletin;
