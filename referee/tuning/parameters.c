#include "referee/tuning/parameters.h"

#include "base/memory.h"
#include "referee/causes.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define PORT "port"
#define NARROWEST_RANGE 0.000001

/* A real number has enough decimals to tell so many values of its range apart. */
enum { RESOLUTION = 1000, MOST_DECIMALS = 9 };

/* Of the name that the text starts with, or 0. */
static size_t name_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return isdigit((unsigned char)*text) ? 0 : length;
}

static bool is_name(const char *name, const char *text) {
    return string_after(text, name) && name_length(text) == strlen(name);
}

/* The number of the parameter whose name the text starts with, or -1. */
static int find(const Parameters *parameters, const char *text) {
    for (int i = 0; i < parameters->count; i++)
        if (is_name(parameters->items[i].name, text))
            return i;
    return -1;
}

/* The opening brace of the first placeholder from `from` on, or NULL. */
static const char *next_placeholder(const char *pattern, const char *from) {
    for (const char *brace = from; (brace = strchr(brace, '{')); brace++) {
        size_t length = name_length(brace + 1);
        bool is_the_shells = brace > pattern && brace[-1] == '$';
        if (length > 0 && brace[1 + length] == '}' && !is_the_shells && !is_name(PORT, brace + 1))
            return brace;
    }
    return NULL;
}

static bool survives_rounding(const Parameter *parameter, double value) {
    return strtod(parameter_numeral(parameter, value).text, NULL) == value;
}

/* More than the range needs, if the start or a bound was written with more. */
static void choose_decimals(Parameter *parameter) {
    parameter->decimals = 1;
    while (parameter->decimals < MOST_DECIMALS &&
           !((parameter->high - parameter->low) * pow(10, parameter->decimals) >= RESOLUTION &&
             survives_rounding(parameter, parameter->start) &&
             survives_rounding(parameter, parameter->low) &&
             survives_rounding(parameter, parameter->high)))
        parameter->decimals++;
}

static bool read_numbers(const char *text, Parameter *parameter) {
    double *numbers[] = {&parameter->start, &parameter->low, &parameter->high};
    char *copy = string_copy(text), *rest = copy;
    bool valid = true;
    for (size_t i = 0; valid && i < COUNT_OF(numbers); i++)
        valid = rest && number_parse_real(strsep(&rest, ":"), -LARGEST_PARAMETER, LARGEST_PARAMETER,
                                          numbers[i]);
    valid &= !rest;
    free(copy);
    return valid;
}

bool parameters_add(Parameters *parameters, const char *text, Error *error) {
    Parameter parameter = {0};
    size_t length = name_length(text);
    if (parameters->count == MAX_PARAMETERS)
        return REFUSE(error, "more than the limit of %d parameters", MAX_PARAMETERS);
    if (length == 0 || length > PARAMETER_NAME_BYTES || text[length] != '=')
        return REFUSE(error,
                      "expected NAME=START:LOW:HIGH, such as edge=6:0:30. A name has up to %d "
                      "letters, digits and underscores, and does not begin with a digit",
                      PARAMETER_NAME_BYTES);
    memcpy(parameter.name, text, length);
    if (is_name(PORT, text))
        return REFUSE(error, "{" PORT "} is the port that the bot listens on. Choose another name");
    if (find(parameters, text) >= 0)
        return REFUSE(error, "%s is given twice", parameter.name);
    if (!read_numbers(text + length + 1, &parameter))
        return REFUSE(error, "expected START:LOW:HIGH, such as 6:0:30, each from -%d to %d",
                      LARGEST_PARAMETER, LARGEST_PARAMETER);
    if (parameter.high - parameter.low < NARROWEST_RANGE)
        return REFUSE(error, "in START:LOW:HIGH, HIGH must be above LOW, by at least %f",
                      NARROWEST_RANGE);
    if (parameter.start < parameter.low || parameter.start > parameter.high)
        return REFUSE(error, "in START:LOW:HIGH, START must be from LOW to HIGH");
    if (strpbrk(text + length, ".eEpP"))
        choose_decimals(&parameter);
    parameters->items[parameters->count++] = parameter;
    return true;
}

bool parameters_check_pattern(const Parameters *parameters, const char *pattern, Error *error) {
    bool is_used[MAX_PARAMETERS] = {false};
    for (const char *brace = pattern; (brace = next_placeholder(pattern, brace)); brace++) {
        int number = find(parameters, brace + 1);
        if (number < 0) {
            char *name = string_slice(brace + 1, strchr(brace, '}'));
            error_because(error, ERROR_INPUT, CAUSE_NO_PARAMETER,
                          "{%.100s} has no start and no range", name);
            error->subject = string_format("%.100s=START:LOW:HIGH", name);
            free(name);
            return false;
        }
        is_used[number] = true;
    }
    for (int i = 0; i < parameters->count; i++)
        if (!is_used[i])
            return REFUSE(error,
                          "the bot is never given %s. Put {%s}, with no $ before it, where its "
                          "value goes in the command or the settings",
                          parameters->items[i].name, parameters->items[i].name);
    return true;
}

Vector parameters_start(const Parameters *parameters) {
    Vector point = {0};
    for (int i = 0; i < parameters->count; i++)
        point.values[i] = parameters->items[i].start;
    return point;
}

Numeral parameter_numeral(const Parameter *parameter, double value) {
    Numeral numeral;
    bool is_zero = fabs(value) * pow(10, parameter->decimals) <= 0.5; /* and not "-0" */
    snprintf(numeral.text, sizeof numeral.text, "%.*f", parameter->decimals, is_zero ? 0 : value);
    return numeral;
}

char *parameters_fill_in(const Parameters *parameters, const Vector *point, const char *pattern) {
    Text text = {0};
    const char *rest = pattern;
    for (const char *brace = pattern; (brace = next_placeholder(pattern, brace)); brace++) {
        int i = find(parameters, brace + 1);
        if (i < 0)
            continue;
        text_append(&text, rest, (size_t)(brace - rest));
        text_add(&text, parameter_numeral(&parameters->items[i], point->values[i]).text);
        rest = strchr(brace, '}') + 1;
    }
    text_add(&text, rest);
    return text_take(&text);
}

char *parameters_describe(const Parameters *parameters, const Vector *point) {
    Text text = {0};
    for (int i = 0; i < parameters->count; i++)
        text_format(&text, "%s%s=%s", i > 0 ? " " : "", parameters->items[i].name,
                    parameter_numeral(&parameters->items[i], point->values[i]).text);
    return text_take(&text);
}
