/* Time, in microseconds. */
#pragma once

#include <stdint.h>

typedef int64_t Micros;

#define MILLISECONDS(count) ((Micros)(count)*1000)
#define SECONDS(count) ((Micros)(count)*1000000)

/* For durations. Never goes back. */
Micros clock_steady(void);
/* How long this thread has run on a core. Other work on the machine does not add to it. */
Micros clock_of_thread(void);
/* Since 1970, UTC. */
Micros clock_calendar(void);

typedef struct {
    char text[32];
} IsoTime;

/* "2015-06-01T12:30:00.000Z" */
IsoTime clock_iso(Micros calendar);

/*
 * A clock for deadlines, which leaves out the time during which this process was not running:
 * stopped, starved of CPU, or blocked. Its owner reads it every STALL_TICK_MS, so a much longer gap
 * between two readings is such a stall.
 */
typedef struct {
    Micros last_read;
    Micros stalled; /* the total length of the stalls so far */
} StallClock;

enum { STALL_TICK_MS = 10, SHORTEST_STALL_MS = 30 };

/* `now` is from clock_steady(). */
Micros stall_clock_read(StallClock *clock, Micros now);
