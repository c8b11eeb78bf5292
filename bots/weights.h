/* A strategy's tunable numbers, and the text file that holds them: "key = number", one a line. */
#pragma once

#include "base/error.h"

enum { MAX_WEIGHTS = 48, WEIGHTS_FILE_LIMIT_MIB = 1 };

/* One row of a strategy's table, which ends at the first row without a key. */
typedef struct {
    const char *key;
    double start; /* a working value, chosen before any tuning */
    double low, high;
} Weight;

/* By place in the table. */
typedef struct {
    double values[MAX_WEIGHTS];
} Weights;

int weights_count(const Weight *table);
Weights weights_at_start(const Weight *table);
/* Changes those that the text names. Refuses a file that says it is another strategy's. */
bool weights_parse(const char *strategy, const Weight *table, const char *text, Weights *weights,
                   Error *error);
/* Adds text that weights_parse() reads back exactly. */
void weights_write(const char *strategy, const Weight *table, const Weights *weights, Text *text);
