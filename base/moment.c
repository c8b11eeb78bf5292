#define _GNU_SOURCE /* NOLINT: the C library's switch for strptime() */
#include "base/moment.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, LONGEST = 3653 * DAY };

static bool parse_duration(const char *text, Moment *moment) {
    static const char UNITS[] = "smhd";
    static const int LENGTHS[] = {1, MINUTE, HOUR, DAY};
    double seconds = 0;
    while (isdigit((unsigned char)*text)) {
        const char *end = text + strspn(text, "0123456789.");
        const char *unit = *end ? strchr(UNITS, tolower((unsigned char)*end)) : NULL;
        char *read_to;
        double amount = strtod(text, &read_to);
        if (!unit || read_to != end)
            return false;
        seconds += amount * LENGTHS[unit - UNITS];
        text = end + 1;
    }
    if (*text || seconds <= 0 || seconds > LONGEST)
        return false;
    *moment = (Moment){MOMENT_AFTER, (Micros)(seconds * SECONDS(1))};
    return true;
}

/* Returns what follows it, or NULL. */
static const char *parse_time_of_day(const char *text, struct tm *time) {
    const char *rest = strptime(text, "%H:%M", time);
    return rest && *rest == ':' ? strptime(rest, ":%S", time) : rest;
}

static bool parse_date_and_time(const char *text, Moment *moment) {
    struct tm time = {.tm_isdst = -1};
    const char *rest = strptime(text, "%Y-%m-%d", &time);
    rest = rest && (*rest == ' ' || *rest == 'T') ? parse_time_of_day(rest + 1, &time) : NULL;
    if (!rest || (*rest && strcmp(rest, "Z") != 0))
        return false;
    int day = time.tm_mday;
    *moment = (Moment){MOMENT_AT, SECONDS(*rest ? timegm(&time) : mktime(&time))};
    return moment->value > 0 && time.tm_mday == day; /* both turn 30 February into March */
}

bool moment_parse(const char *text, Moment *moment) {
    struct tm time = {0};
    const char *rest = parse_time_of_day(text, &time);
    if (!rest || *rest)
        return parse_duration(text, moment) || parse_date_and_time(text, moment);
    *moment = (Moment){MOMENT_TIME_OF_DAY,
                       SECONDS(time.tm_hour * HOUR + time.tm_min * MINUTE + time.tm_sec)};
    return true;
}

static Micros time_on_day(Micros start, int days_later, Micros since_midnight) {
    struct tm time;
    localtime_r(&(time_t){start / SECONDS(1)}, &time);
    int seconds = (int)(since_midnight / SECONDS(1));
    time.tm_mday += days_later;
    time.tm_hour = seconds / HOUR;
    time.tm_min = seconds / MINUTE % 60;
    time.tm_sec = seconds % MINUTE;
    time.tm_isdst = -1;
    return SECONDS(mktime(&time));
}

Micros moment_after(Moment moment, Micros start) {
    if (moment.kind != MOMENT_TIME_OF_DAY)
        return moment.kind == MOMENT_AFTER ? start + moment.value : moment.value;
    Micros same_day = time_on_day(start, 0, moment.value);
    return same_day > start ? same_day : time_on_day(start, 1, moment.value);
}
