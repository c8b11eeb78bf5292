/* Playing a ladder or a league within a session: what play.h is to a tournament with a schedule. */
#pragma once

#include "app/play.h"
#include "referee/arena/ladder_runner.h"

typedef struct LadderPlay LadderPlay;

/* Either may be NULL. */
typedef struct {
    /* A game or a ruling has been stored. */
    void (*changed)(void *context);
    /* A league gives no match to a team whose bot is wanted for something else. */
    bool (*is_occupied)(void *context, int team);
    void *context;
} LadderHooks;

/* Starts the session, and borrows the event. Its owner is an Activity, which calls the rest. NULL
 * after an error, with the session not started. */
LadderPlay *ladder_play_start(Session *session, const Tournament *event, const LadderHooks *hooks,
                              Error *error);
LadderRunner *ladder_play_runner(const LadderPlay *play);
/* On every tick. */
void ladder_play_tend(LadderPlay *play);
/* Stops the games. Call it again until it is true, when all is stored and rated. */
bool ladder_play_wind_up(LadderPlay *play, RefereeState why);
/* Once session_run() has returned. It also waits for the session to end. */
void ladder_play_finish(LadderPlay *play);

/* Plays a league to its end, with no teams to serve. Otherwise as play_alone(). */
bool league_play_alone(Session *session, Tournament *league, bool is_new, Error *error);
