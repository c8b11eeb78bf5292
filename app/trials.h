/* A team's checks and practice games in a hosted event. Each is a casual tournament of its own. */
#pragma once

#include "app/casual.h"
#include "app/play.h"

typedef struct TeamTrial TeamTrial;

/* Plans a check of that entrant's bot, or with a `strategy`, a game against that from `seat`. */
TeamTrial *trial_new(const Tournament *event, int team, const char *strategy, Seat seat, int size,
                     Error *error);
/* On the writer's thread. Sets its id. */
bool trial_store(TeamTrial *trial, Store *store, int64_t *id, Error *error);
/* Plays a stored one as an activity of the session, stores how it went, and frees it. `ended` is
 * called last. */
void trial_start(TeamTrial *trial, Session *session, void (*ended)(void *context, int team),
                 void *context);
/* For one that was never started. */
void trial_free(TeamTrial *trial);

/* The steps that plan a practice game, which a game by hand takes too. The first gives a tournament
 * with the event's settings and no entrants, and the last takes both entrants over. */
bool trial_plan_game(Tournament *tournament, const Tournament *event, int size, Error *error);
bool trial_find_strategy(const char *name, Entrant *entrant, Error *error);
void trial_seat(Tournament *tournament, Entrant own, Seat seat, Entrant other);
