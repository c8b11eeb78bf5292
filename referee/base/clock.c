#include "referee/base/clock.h"

#include <time.h>

static Micros read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return SECONDS(now.tv_sec) + now.tv_nsec / 1000;
}

Micros clock_steady(void) {
    return read_clock(CLOCK_MONOTONIC);
}

Micros clock_calendar(void) {
    return read_clock(CLOCK_REALTIME);
}
