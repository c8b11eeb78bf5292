/* When something is to happen, as people write it: a date and time, a time of day, or a duration.
 */
#pragma once

#include "base/clock.h"

#include <stdbool.h>

/* Zeroed, it is never. */
typedef struct {
    enum { MOMENT_NEVER, MOMENT_AT, MOMENT_TIME_OF_DAY, MOMENT_AFTER } kind;
    Micros value; /* since 1970, since midnight, or since the start */
} Moment;

/* Reads "2027-01-15 18:00", "18:00" or "1h30m". Seconds are optional, and so are a T in place of
 * the space and a Z for UTC. Other times are local. A duration is in d, h, m and s, up to ten
 * years. */
bool moment_parse(const char *text, Moment *moment);
/* On the calendar, for something that began at `start`. 0 for never. */
Micros moment_after(Moment moment, Micros start);
