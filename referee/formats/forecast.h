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

/* The games that one entrant has played, and how long they took in all. */
typedef struct {
    int games;
    double seconds;
} Workload;

/* How long that entrant needs for the rest. Quick bots finish first, so the field's pace misleads.
 */
double forecast_time_left(Workload so_far, double elapsed_seconds, int games_left);
