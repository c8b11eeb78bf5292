/* Output for programs: JSON, CSV and XML. */
#pragma once

#include "reports/output.h"

#include <cJSON.h>
#include <stdbool.h>
#include <stdint.h>

/* Adds null for NULL. */
void json_add_string(cJSON *object, const char *key, const char *string);
double json_round(double number, int decimals);
/* Rounds to so many decimals, or adds null if the number is not `known`. */
void json_add_real(cJSON *object, const char *key, bool known, double number, int decimals);
/* With enough digits to be read back as the same double, which cJSON does not always print. */
void json_add_exact(cJSON *object, const char *key, bool known, double number);
/* As a string, since a JSON number loses digits past 2^53. */
void json_add_seed(cJSON *object, uint64_t seed);
/* A new object at the end of an array. */
cJSON *json_append_object(cJSON *array);
/* "" and 0 for a key that is missing or null. */
const char *json_string(const cJSON *object, const char *key);
long long json_integer(const cJSON *object, const char *key);
/* With no line end. */
void json_print_compact(const cJSON *item, Output output);
/* Prints it and deletes it. */
void json_print(cJSON *item, Output output);

/* Begins a CSV with these headings, which have commas between them. */
void csv_print_header(const char *headings, Output output);
/* An object's values as one line. Arrays and objects within it are left out. */
void csv_print_row(const cJSON *object, Output output);
/* Prints the object as JSON, or its array `rows_key` as CSV, and deletes it. */
void data_print(cJSON *object, const char *rows_key, Output output);

/* Adds the string so that it stays text, in an element or in a double-quoted attribute. */
void xml_add_text(Text *xml, const char *string);
