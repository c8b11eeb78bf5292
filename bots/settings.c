#include "bots/settings.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static int find(const Setting *table, const char *key) {
    for (int i = 0; i < MAX_SETTINGS && table[i].key; i++)
        if (strcasecmp(table[i].key, key) == 0)
            return i;
    return -1;
}

static bool refuse_key(const Setting *table, const char *key, Error *error) {
    Text known = {0};
    for (int i = 0; i < MAX_SETTINGS && table[i].key; i++)
        text_format(&known, "%s%s", i ? ", " : "", table[i].key);
    error_set(error, ERROR_INPUT, "there is no setting \"%s\"; it has %s", key,
              known.length ? known.bytes : "none");
    text_free(&known);
    return false;
}

static bool assign(const Setting *table, char *pair, SettingValues *values, Error *error) {
    const char *key = string_trim(strsep(&pair, "="));
    int place = find(table, key);
    if (place < 0)
        return refuse_key(table, key, error);
    const Setting *setting = &table[place];
    if (setting->is_file) {
        free(values->files[place]);
        values->files[place] = string_copy(pair ? string_trim(pair) : "");
        return *values->files[place] || REFUSE(error, "%s= takes a file's name", key);
    }
    return (pair && number_parse_int(string_trim(pair), setting->low, setting->high,
                                     &values->numbers[place])) ||
           REFUSE(error, "%s= takes a whole number from %d to %d", key, setting->low,
                  setting->high);
}

bool settings_parse(const Setting table[MAX_SETTINGS], const char *text, SettingValues *values,
                    Error *error) {
    *values = (SettingValues){0};
    for (int i = 0; i < MAX_SETTINGS; i++)
        values->numbers[i] = table[i].usual;
    char *copy = string_copy(text), *rest = *text ? copy : NULL;
    bool valid = true;
    while (valid && rest)
        valid = assign(table, strsep(&rest, ","), values, error);
    free(copy);
    return valid;
}

int settings_number(const Setting table[MAX_SETTINGS], const SettingValues *values, const char *key,
                    int otherwise) {
    int place = find(table, key);
    return place < 0 ? otherwise : values->numbers[place];
}

const char *settings_file(const Setting table[MAX_SETTINGS], const SettingValues *values,
                          const char *key) {
    int place = find(table, key);
    return place < 0 ? NULL : values->files[place];
}

void settings_free(SettingValues *values) {
    for (int i = 0; i < MAX_SETTINGS; i++)
        free(values->files[i]);
}
