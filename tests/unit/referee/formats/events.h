/* Events that are drawn and scored with no bots and no database. */
#pragma once

#include "referee/formats/format.h"
#include "referee/formats/schedule.h"

/* Nameless entrants, on the corner openings. Release with tournament_free(). */
Tournament event_of(const Format *format, int entrants, int pairs);
/* Release with schedule_free(). */
Schedule *event_schedule(const Format *format, int entrants, int pairs);
/* Returns how many matches were added. */
int event_draw(Schedule *schedule);
/* Records every game of a match, of which its first player wins so many. */
void event_score(Schedule *schedule, const Match *match, int wins);
/* A schedule made afresh from the first `count` matches and their results, as a resume does. */
Schedule *event_rebuild(const Schedule *schedule, int count);
/* The matches from that place on, as "0-1 2-bye ". Caller frees. */
char *event_pairings(const Schedule *schedule, int from);
