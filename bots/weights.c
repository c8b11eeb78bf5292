#include "bots/weights.h"

#include "base/file.h"
#include "referee/causes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

int weights_count(const Weight *table) {
    int count = 0;
    while (table && table[count].key)
        count++;
    return count;
}

Weights weights_at_start(const Weight *table) {
    Weights weights = {{0}};
    for (int i = 0; i < weights_count(table); i++)
        weights.values[i] = table[i].start;
    return weights;
}

static bool assign(const char *strategy, const Weight *table, const char *key, const char *value,
                   Weights *weights, Error *error) {
    if (strcasecmp(key, "strategy") == 0)
        return strcasecmp(value, strategy) == 0 ||
               REFUSE(error, "these weights are for %.100s, not for %s", value, strategy);
    for (int i = 0; table[i].key; i++)
        if (strcasecmp(key, table[i].key) == 0)
            return number_parse_real(value, table[i].low, table[i].high, &weights->values[i]) ||
                   REFUSE(
                       error,
                       "%s takes a number from %g to %g, with a point for decimals, not \"%.100s\"",
                       key, table[i].low, table[i].high, value);
    return REFUSE_FOR(error, CAUSE_NO_SUCH_WEIGHT, "%s has no weight \"%.100s\"", strategy, key);
}

/* Cuts the line at the end of its key. Only one separator is skipped, or "= ,5" would be read as 5.
 */
static const char *split_off_value(char *line) {
    char *end = line + strcspn(line, " \t=:,;"), *value = end + strspn(end, " \t");
    value += *value && strchr("=:,;", *value);
    *end = '\0';
    return string_trim(value);
}

bool weights_parse(const char *strategy, const Weight *table, const char *text, Weights *weights,
                   Error *error) {
    char *copy = string_copy(text), *cursor = copy, *line;
    bool any = false;
    for (int number = 1; !error->kind && (line = file_next_line(&cursor)); number++) {
        line[strcspn(line, "#")] = '\0';
        char *key = string_trim(line);
        if (!*key)
            continue;
        any = true;
        if (!assign(strategy, table, key, split_off_value(key), weights, error))
            error_prefix(error, "line %d", number);
    }
    free(copy);
    return !error->kind && (any || REFUSE(error, "there are no weights in it"));
}

void weights_write(const char *strategy, const Weight *table, const Weights *weights, Text *text) {
    text_format(text, "strategy = %s\n", strategy);
    for (int i = 0; table[i].key; i++) {
        char digits[32];
        snprintf(digits, sizeof digits, "%.15g", weights->values[i]);
        text_format(text, "%s = %.*g\n", table[i].key,
                    strtod(digits, NULL) == weights->values[i] ? 15 : 17, weights->values[i]);
    }
}
