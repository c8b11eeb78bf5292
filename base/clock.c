#include "base/clock.h"

#include <stdio.h>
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

Micros clock_of_thread(void) {
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

IsoTime clock_iso(Micros calendar) {
    time_t seconds = (time_t)(calendar / SECONDS(1));
    struct tm parts = {0};
    IsoTime iso;
    gmtime_r(&seconds, &parts);
    size_t length = strftime(iso.text, sizeof iso.text, "%Y-%m-%dT%H:%M:%S", &parts);
    snprintf(iso.text + length, sizeof iso.text - length, ".%03dZ", (int)(calendar / 1000 % 1000));
    return iso;
}

Micros stall_clock_read(StallClock *clock, Micros now) {
    Micros gap = now - clock->last_read;
    if (clock->last_read && gap > MILLISECONDS(SHORTEST_STALL_MS))
        clock->stalled += gap - MILLISECONDS(STALL_TICK_MS);
    clock->last_read = now;
    return now - clock->stalled;
}
