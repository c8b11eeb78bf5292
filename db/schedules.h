/* Schedules, derived from a tournament's stored settings, draws and results. */
#pragma once

#include "db/store.h"
#include "referee/formats/schedule.h"

/* What is due. Draws and stores whatever can now be drawn, and marks the tournament finished if
 * nothing is due or held. */
Schedule *schedules_plan(Store *store, int64_t tournament, Error *error);

/* For the other files of db/, within their transactions. */

/* Draws nothing. NULL if the store has failed. */
Schedule *schedules_derive(Store *store, int64_t tournament);
/* The same with its matches but no results, so that it reads no game. It is not open. */
Schedule *schedules_outline(Store *store, int64_t id);
/* After a change by the organizer: marks the tournament unfinished if it has more to play. */
void schedules_review(Store *store, int64_t tournament);
/* Returns the round of a knockout that is held, or 0. If that is `round`, stores its ties. */
int schedules_start_round(Store *store, int64_t tournament, int round);
