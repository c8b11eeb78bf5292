/* Playing a stored tournament within a session: what every use case that plays games comes down to.
 */
#pragma once

#include "app/session.h"

/* Any of them may be NULL. */
typedef struct {
    /* Sees each game once it is committed. False ends the play there. */
    bool (*stored)(void *context, const GameRecord *record);
    /* After each move, long before its game is stored. */
    void (*moved)(void *context, const GameRecord *record);
    /* The play is over, and its result is filled in. */
    void (*ended)(void *context);
    void *context;
    const Gate *gate;      /* for the observer */
    const bool *is_paused; /* while true, no game begins */
    int max_time_ms;       /* ends the play after so long; 0 for no limit */
} PlayHooks;

/* Filled in when the play has ended. */
typedef struct {
    Error error;
    bool was_interrupted;
    bool bots_started; /* all of those that we start */
} PlayResult;

/* Adds it to a session that has started. The tournament and the result are borrowed. */
void play_start(Session *session, const Tournament *tournament, const PlayHooks *hooks,
                PlayResult *result);

/* Plays it as the session's only activity. False after an error or an interrupt. If it `is_new` and
 * a bot will not start, it is discarded, since the user will mend that and want the name again. */
bool play_alone(Session *session, const Tournament *tournament, bool is_new, const PlayHooks *hooks,
                Error *error);

/* What play_alone() does with a tournament that it could not finish. */
void play_give_up(Session *session, const Tournament *tournament, bool may_discard);

/* Keeps a tournament's stored ranks and ratings up to date. Set the first four fields. */
typedef struct {
    Writer *writer;
    int64_t tournament;
    bool is_stale;
    bool is_eager; /* since a league pairs by the ratings */
    bool is_out;
    Micros next_at, took;
    Error error; /* the writer's while it is out */
} Rater;

/* Sends it to the writer if it is stale, and has rested or must go `at_once`. True while it is out.
 */
bool rater_tend(Rater *rater, bool at_once);
