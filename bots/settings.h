/* A strategy's settings: the key=value,key=value after its name. */
#pragma once

#include "referee/base/error.h"

enum { MAX_SETTINGS = 8 };

/* One row of a strategy's table, which ends at the first row without a key. */
typedef struct {
    const char *key;
    const char *help;
    int low, high, usual;
} Setting;

/* By place in the table. */
typedef struct {
    int numbers[MAX_SETTINGS];
} SettingValues;

bool settings_parse(const Setting table[MAX_SETTINGS], const char *text, SettingValues *values,
                    Error *error);
/* The value of the setting with that key, or `otherwise` if the table has none. */
int settings_number(const Setting table[MAX_SETTINGS], const SettingValues *values, const char *key,
                    int otherwise);
