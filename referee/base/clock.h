/* Time, in microseconds. */
#pragma once

#include <stdint.h>

typedef int64_t Micros;

#define MILLISECONDS(count) ((Micros)(count)*1000)
#define SECONDS(count) ((Micros)(count)*1000000)

/* For durations. Never goes back. */
Micros clock_steady(void);
/* Since 1970, UTC. */
Micros clock_calendar(void);

typedef struct {
    char text[32];
} IsoTime;

/* "2015-06-01T12:30:00.000Z" */
IsoTime clock_iso(Micros calendar);
