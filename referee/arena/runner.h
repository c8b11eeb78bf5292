/*
 * A runner is the source of games for one tournament: it plays a Schedule on the pool. A result
 * counts only when it comes back stored, so the runner never gets ahead of the database.
 */
#pragma once

#include "referee/arena/pool.h"
#include "referee/formats/schedule.h"

typedef struct Runner Runner;

typedef struct {
    /* A game has ended. Store it, and then hand the same pointer to runner_confirm(). */
    void (*store)(void *context, GameRecord *record);
    /* Make a new schedule from what is stored, and hand it to runner_follow(). */
    void (*replan)(void *context);
    /* Nothing more can be played, so call runner_stop(). `error` is NULL if all is done. */
    void (*end)(void *context, const Error *error);
    /* After each move of each game. May be NULL. */
    void (*moved)(void *context, const GameRecord *record);
    void *context;
    const bool *is_paused; /* while true, nothing is started or forfeited; may be NULL */
    /* Withdraw this entrant before the next schedule is made. */
    void (*withdraw)(void *context, int number);
} RunnerHooks;

/* Takes the schedule over. */
Runner *runner_open(Pool *pool, const RunnerHooks *hooks, Schedule *schedule);
const Schedule *runner_schedule(const Runner *runner);
/* Is there nothing to play until the organizer starts a round? */
bool runner_is_held(const Runner *runner);
/* It leaves the time left unknown. */
Bulletin runner_bulletin(const Runner *runner);
/* Has every bot that we start answered /ping? */
bool runner_has_started(const Runner *runner);
/* Frees the record. */
void runner_confirm(Runner *runner, GameRecord *record);
/* Takes over a schedule that holds every game confirmed so far, and no other. */
void runner_follow(Runner *runner, Schedule *schedule);
/* Drops the games in progress, hands out those that have ended, and lets the bots go. Games that
 * were handed out may still be confirmed. */
void runner_stop(Runner *runner, RefereeState why);
void runner_free(Runner *runner);
