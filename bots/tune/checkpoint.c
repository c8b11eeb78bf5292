#include "bots/tune/checkpoint.h"

#include "base/file.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

#define TITLE "kings tune checkpoint, format "
#define FORMAT "1"
#define GENERATIONS "generations = "
#define CHECKSUM "checksum = "

static void add_checksum(Text *text) {
    text_format(text, CHECKSUM "%016" PRIx64 "\n", hash_string(0, text_string(text)));
}

char *checkpoint_write(const Tuner *tuner, const char *settings) {
    Text text = {0};
    text_format(&text, TITLE FORMAT "\n%s" GENERATIONS "%d\n", settings, tuner->generation);
    int count = weights_count(tuner->strategy->weights);
    for (int member = 0; tuner->ranked && member < tuner->size; member++)
        for (int i = 0; i < count; i++)
            text_format(&text, "%.17g%c", tuner->ranked[member].values[i],
                        i + 1 < count ? ' ' : '\n');
    add_checksum(&text);
    return text_take(&text);
}

static bool refuse_as_damaged(Error *error) {
    return REFUSE(error, "it is damaged");
}

static bool check_whole(const char *text, Error *error) {
    const char *format = string_after(text, TITLE), *checksum = strstr(text, "\n" CHECKSUM);
    if (!format)
        return REFUSE(error, "it is not a checkpoint of kings tune");
    if (!string_after(format, FORMAT "\n"))
        return REFUSE(error, "it is in the format of another version of kings");
    if (!checksum)
        return refuse_as_damaged(error);
    Text expected = {0};
    text_append(&expected, text, (size_t)(checksum + 1 - text));
    add_checksum(&expected);
    bool is_whole = string_equals(text, text_string(&expected));
    text_free(&expected);
    return is_whole || refuse_as_damaged(error);
}

static const char *next_line(char **cursor) {
    const char *line = file_next_line(cursor);
    return line ? line : "";
}

static bool check_settings(char **cursor, const char *settings, Error *error) {
    char *copy = string_copy(settings), *rest = copy;
    for (const char *wanted; !error->kind && (wanted = file_next_line(&rest));) {
        const char *stored = next_line(cursor);
        if (!string_equals(stored, wanted))
            error_set(error, ERROR_INPUT,
                      "it is of a run with \"%.200s\", and this one has \"%.200s\"", stored,
                      wanted);
    }
    free(copy);
    return !error->kind;
}

static bool read_individual(char **cursor, const Weight *table, Weights *individual) {
    for (int i = 0; table[i].key; i++) {
        const char *word = strsep(cursor, " \n");
        if (!word || !number_parse_real(word, table[i].low, table[i].high, &individual->values[i]))
            return false;
    }
    return true;
}

static bool read_generation(char **cursor, Tuner *tuner) {
    const char *done = string_after(next_line(cursor), GENERATIONS);
    if (!done || !number_parse_int(done, 0, MAX_GENERATIONS, &tuner->generation))
        return false;
    if (tuner->generation == 0)
        return true;
    tuner->ranked = NEW_ARRAY(Weights, tuner->size);
    for (int i = 0; i < tuner->size; i++)
        if (!read_individual(cursor, tuner->strategy->weights, &tuner->ranked[i]))
            return false;
    return true;
}

bool checkpoint_read(const char *text, const char *settings, Tuner *tuner, Error *error) {
    if (!check_whole(text, error))
        return false;
    char *copy = string_copy(text), *cursor = copy;
    next_line(&cursor);
    bool valid = check_settings(&cursor, settings, error) &&
                 (read_generation(&cursor, tuner) || refuse_as_damaged(error));
    free(copy);
    return valid;
}

void checkpoint_peek_seed(const char *text, uint64_t *seed) {
    static const char KEY[] = "\nseed = ";
    const char *line = strstr(text, KEY);
    if (line)
        *seed = strtoull(line + strlen(KEY), NULL, 10);
}
