#include "base/number.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

bool number_parse_int(const char *text, int low, int high, int *value) {
    char *end;
    long long parsed = strtoll(text, &end, 10);
    if (end == text || *end || parsed < low || parsed > high)
        return false;
    *value = (int)parsed;
    return true;
}

bool number_parse_u64(const char *text, uint64_t *value) {
    /* strtoull would take a minus sign and wrap round. */
    if (!isdigit((unsigned char)*text))
        return false;
    char *end;
    errno = 0;
    unsigned long long parsed = strtoull(text, &end, 10);
    if (*end || errno == ERANGE)
        return false;
    *value = parsed;
    return true;
}

bool number_parse_real(const char *text, double low, double high, double *value) {
    char *end;
    double parsed = strtod(text, &end);
    if (end == text || *end || !(parsed >= low && parsed <= high))
        return false;
    *value = parsed;
    return true;
}
