#include "bots/tune/checkpoint.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"

#include <inttypes.h>
#include <string.h>

#define TITLE "kings tune checkpoint, format "
#define FORMAT "1"
#define CHECKSUM "checksum = "

static void add_checksum(Text *text) {
    text_format(text, CHECKSUM "%016" PRIx64 "\n", hash_string(0, text_string(text)));
}

char *checkpoint_seal(const char *settings, const char *body) {
    Text text = {0};
    text_format(&text, TITLE FORMAT "\n%s%s", settings, body);
    add_checksum(&text);
    return text_take(&text);
}

bool checkpoint_refuse_as_damaged(Error *error) {
    return REFUSE(error, "it is damaged");
}

static bool check_whole(const char *text, Error *error) {
    const char *format = string_after(text, TITLE), *checksum = strstr(text, "\n" CHECKSUM);
    if (!format)
        return REFUSE(error, "it is not a checkpoint of kings tune");
    if (!string_after(format, FORMAT "\n"))
        return REFUSE(error, "it is in the format of another version of kings");
    if (!checksum)
        return checkpoint_refuse_as_damaged(error);
    Text expected = {0};
    text_append(&expected, text, (size_t)(checksum + 1 - text));
    add_checksum(&expected);
    bool is_whole = string_equals(text, text_string(&expected));
    text_free(&expected);
    return is_whole || checkpoint_refuse_as_damaged(error);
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

char *checkpoint_unseal(const char *text, const char *settings, Error *error) {
    if (!check_whole(text, error))
        return NULL;
    char *copy = string_slice(text, strstr(text, "\n" CHECKSUM) + 1), *cursor = copy;
    next_line(&cursor);
    char *body =
        check_settings(&cursor, settings, error) ? string_copy(cursor ? cursor : "") : NULL;
    free(copy);
    return body;
}

void checkpoint_peek_seed(const char *text, uint64_t *seed) {
    static const char KEY[] = "\nseed = ";
    const char *line = strstr(text, KEY);
    if (line)
        *seed = strtoull(line + strlen(KEY), NULL, 10);
}
