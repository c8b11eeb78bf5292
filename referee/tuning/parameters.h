/*
 * The numbers of a bot that are to be tuned, and the pattern that hands them to it: an address with
 * a placeholder for each, as in "cmd:EDGE={edge} ./start". A placeholder is a name in braces.
 * {port} and the shell's ${name} are not placeholders.
 */
#pragma once

#include "base/error.h"

enum { MAX_PARAMETERS = 32, PARAMETER_NAME_BYTES = 32, LARGEST_PARAMETER = 1000000000 };

typedef struct {
    char name[PARAMETER_NAME_BYTES + 1];
    double start, low, high;
    int decimals; /* with which the bot is given it; 0 for a whole number */
} Parameter;

typedef struct {
    Parameter items[MAX_PARAMETERS];
    int count;
} Parameters;

/* A value for each parameter. */
typedef struct {
    double values[MAX_PARAMETERS];
} Vector;

typedef struct {
    char text[32];
} Numeral;

/* Adds "edge=6:0:30". It is a whole number if all three are written as whole numbers. */
bool parameters_add(Parameters *parameters, const char *text, Error *error);
/* Refuses a placeholder that has no parameter, and a parameter that has no placeholder. */
bool parameters_check_pattern(const Parameters *parameters, const char *pattern, Error *error);
Vector parameters_start(const Parameters *parameters);

/* The value as the bot gets it: rounded, and never with an exponent. */
Numeral parameter_numeral(const Parameter *parameter, double value);
/* The pattern with these values in place. Caller frees. */
char *parameters_fill_in(const Parameters *parameters, const Vector *point, const char *pattern);
/* "edge=6 caution=0.250". Caller frees. */
char *parameters_describe(const Parameters *parameters, const Vector *point);
