/* How long a tournament will take. */
#pragma once

#include "referee/formats/tournament.h"

/* In seconds, if every game filled its board and every reply took the whole time limit. */
double forecast_worst_case(const Tournament *tournament);

/* Release with free(slowest.items). */
typedef struct {
    double seconds;
    LIST(int) slowest; /* the entrants who set the pace, slowest first; none if nobody stands out */
    double seconds_without_them; /* if they were as quick as the median */
} Forecast;

/* From each entrant's mean reply time, and the length of real games. */
Forecast forecast_from_latencies(const Tournament *tournament, const double *reply_ms);

/* The games that have been played, how long they took in all, and the games still to play. */
typedef struct {
    long long games, games_left;
    double seconds;
} Workload;

/* The time left at the pace of `all`, whose seconds are the time elapsed, or the time that the
 * busiest entrant needs if that is longer: quick bots finish first, so the field's pace misleads.
 * Negative until a game has been played. */
double forecast_seconds_left(const Workload *entrants, int count, Workload all);
