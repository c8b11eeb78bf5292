#include "referee/base/file.h"

#include "referee/base/unicode.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool read_bytes(const char *path, int limit_mib, Text *content, Error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return REFUSE(error, "cannot read %s: %s", path, strerror(errno));
    size_t limit = (size_t)limit_mib << 20, length;
    char block[1 << 16];
    while (content->length <= limit && (length = fread(block, 1, sizeof block, file)) > 0)
        text_append(content, block, length);
    bool read = !ferror(file) || REFUSE(error, "cannot read %s: %s", path, strerror(errno));
    fclose(file);
    return read && (content->length <= limit ||
                    REFUSE(error, "%s is larger than the limit of %d MiB", path, limit_mib));
}

static bool check_encoding(const char *path, const Text *content, Error *error) {
    const char *bytes = text_string(content);
    size_t valid = unicode_valid_length(bytes, content->length);
    if (valid == content->length)
        return true;
    int line = 1;
    for (size_t i = 0; i < valid; i++)
        line += bytes[i] == '\n' || (bytes[i] == '\r' && bytes[i + 1] != '\n');
    return REFUSE(error,
                  "%s is not UTF-8 text (see line %d). Save it again as UTF-8; a spreadsheet calls "
                  "that \"CSV UTF-8\"",
                  path, line);
}

static void tidy(char *text) {
    const char *from = string_after(text, BYTE_ORDER_MARK);
    for (from = from ? from : text; *from; from++) {
        if (*from != '\r')
            *text++ = *from;
        else if (from[1] != '\n')
            *text++ = '\n';
    }
    *text = '\0';
}

char *file_read_text(const char *path, int limit_mib, Error *error) {
    Text content = {0};
    if (!read_bytes(path, limit_mib, &content, error) || !check_encoding(path, &content, error)) {
        text_free(&content);
        return NULL;
    }
    char *text = text_take(&content);
    tidy(text);
    return text;
}

char *file_next_line(char **cursor) {
    char *line = *cursor;
    if (!*line)
        return NULL;
    *cursor += strcspn(line, "\n");
    if (**cursor)
        *(*cursor)++ = '\0';
    return line;
}
