/* A strategy's settings: the key=value,key=value after its name. */
#pragma once

#include "base/error.h"

enum { MAX_SETTINGS = 8 };

/* One row of a strategy's table, which ends at the first row without a key. */
typedef struct {
    const char *key;
    const char *help;
    int low, high, usual;
    bool is_file; /* so its value is a path, not a number */
} Setting;

/* By place in the table. Release with settings_free(). */
typedef struct {
    int numbers[MAX_SETTINGS];
    char *files[MAX_SETTINGS]; /* NULL if not given */
} SettingValues;

bool settings_parse(const Setting table[MAX_SETTINGS], const char *text, SettingValues *values,
                    Error *error);
/* The value of the setting with that key, or `otherwise` if the table has none. */
int settings_number(const Setting table[MAX_SETTINGS], const SettingValues *values, const char *key,
                    int otherwise);
/* NULL if the table has none with that key, or it was not given. */
const char *settings_file(const Setting table[MAX_SETTINGS], const SettingValues *values,
                          const char *key);
void settings_free(SettingValues *values);
