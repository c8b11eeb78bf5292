/*
 * Files from users are read whole, under a size limit, checked to be UTF-8 (or converted from the
 * encoding that the user names) and given Unix line ends. Parsers can then treat them as plain C
 * strings.
 */
#include "base/file.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/unicode.h"

#include <errno.h>
#include <iconv.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *name; /* NULL for UTF-8 */
    Cause mismatch;   /* tags the error if the file is in another */
} Encoding;

bool file_read_bytes(const char *path, int limit_mib, Text *content, Error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return REFUSE(error, "cannot read %s: %s", path, strerror(errno));
    size_t limit = (size_t)limit_mib << 20, length;
    char block[1 << 16];
    while (content->length <= limit && (length = fread(block, 1, sizeof block, file)) > 0)
        text_append(content, block, length);
    bool ok = true;
    if (ferror(file))
        ok = REFUSE(error, "cannot read %s: %s", path, strerror(errno));
    else if (content->length > limit)
        ok = REFUSE(error, "%s is larger than the limit of %d MiB", path, limit_mib);
    fclose(file);
    return ok;
}

/* `valid` is the UTF-8 that came before the first byte that could not be read. */
static bool refuse_bytes(const char *path, const char *valid, size_t length, Encoding encoding,
                         Error *error) {
    int line = 1;
    for (size_t i = 0; i < length; i++)
        line += valid[i] == '\n' || (valid[i] == '\r' && valid[i + 1] != '\n');
    return REFUSE_FOR(
        error, encoding.mismatch,
        "%s is not %s text (see line %d). Save it again as UTF-8; a spreadsheet calls "
        "that \"CSV UTF-8\"",
        path, encoding.name ? encoding.name : "UTF-8", line);
}

static bool convert_to_utf8(const char *path, Encoding encoding, Text *content, Error *error) {
    enum { LONGEST_CHARACTER = 4 };
    iconv_t converter = iconv_open("UTF-8", encoding.name);
    if ((intptr_t)converter == -1)
        return REFUSE(error,
                      "\"%s\" is not an encoding that this system knows; iconv -l lists them",
                      encoding.name);
    size_t unread = content->length, capacity = LONGEST_CHARACTER * unread + 1, room = capacity - 1;
    char *from = content->bytes, *utf8 = NEW_ARRAY(char, capacity), *to = utf8;
    bool is_whole = iconv(converter, &from, &unread, &to, &room) != (size_t)-1;
    iconv(converter, NULL, NULL, &to, &room); /* flushes a last letter that waited for an accent */
    iconv_close(converter);
    text_clear(content);
    text_append(content, utf8, (size_t)(to - utf8));
    free(utf8);
    return is_whole || refuse_bytes(path, text_string(content), content->length, encoding, error);
}

/* Drops a byte-order mark, and turns CR LF and a lone CR into LF, in place. */
static void normalize(char *text) {
    const char *from = string_after(text, BYTE_ORDER_MARK);
    for (from = from ? from : text; *from; from++) {
        if (*from != '\r')
            *text++ = *from;
        else if (from[1] != '\n')
            *text++ = '\n';
    }
    *text = '\0';
}

/* Takes the content over. Gives NULL if there is an error, from here or from reading it. */
static char *take_text(const char *path, Text *content, Encoding encoding, Error *error) {
    if (!error->kind && encoding.name)
        convert_to_utf8(path, encoding, content, error);
    size_t valid = unicode_valid_length(text_string(content), content->length);
    if (valid < content->length)
        refuse_bytes(path, content->bytes, valid, encoding, error);
    if (error->kind) {
        text_free(content);
        return NULL;
    }
    char *text = text_take(content);
    normalize(text);
    return text;
}

char *file_read_text(const char *path, int limit_mib, Error *error) {
    Text content = {0};
    file_read_bytes(path, limit_mib, &content, error);
    return take_text(path, &content, (Encoding){0}, error);
}

/* .xlsx, .ods and .numbers are zip files, and .xls is an OLE file. Numbers can also save a folder.
 */
static bool is_workbook(const char *path, const Text *content) {
    struct stat file;
    bool is_folder = stat(path, &file) == 0 && S_ISDIR(file.st_mode);
    return string_after(text_string(content), "PK\3\4") ||
           string_after(text_string(content), "\xD0\xCF\x11\xE0") ||
           (is_folder && strstr(path, ".numbers"));
}

char *file_read_sheet(const char *path, int limit_mib, const char *encoding, Error *error) {
    Text content = {0};
    Error unread = {0};
    file_read_bytes(path, limit_mib, &content, &unread);
    if (is_workbook(path, &content))
        error_set(
            error, ERROR_INPUT,
            "%s is a workbook or a zip file, not CSV. Save its sheet as CSV, and name that file:\n"
            "  Excel          File > Save As > \"CSV UTF-8\"\n"
            "  LibreOffice    File > Save As > Text CSV, with the character set UTF-8\n"
            "  Numbers        File > Export To > CSV\n"
            "  Google Sheets  File > Download > Comma-separated values",
            path);
    error_copy(error, &unread);
    error_clear(&unread);
    return take_text(path, &content, (Encoding){encoding, CAUSE_OTHER_ENCODING}, error);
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

bool file_check_writable(const char *path, Error *error) {
    struct stat file;
    bool exists = stat(path, &file) == 0;
    if (exists && S_ISDIR(file.st_mode))
        return REFUSE(error, "cannot write %s: it is a directory", path);
    char *copy = string_copy(path);
    bool writable = access(exists ? path : dirname(copy), W_OK) == 0;
    if (!writable)
        error_set(error, ERROR_INPUT, "cannot write %s: %s", path, strerror(errno));
    free(copy);
    return writable;
}

static bool have_one_inode(const char *a, const char *b) {
    struct stat one, other;
    return stat(a, &one) == 0 && stat(b, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool file_is_same(const char *a, const char *b) {
    char *one = string_copy(a), *other = string_copy(b);
    bool same = have_one_inode(a, b) || (string_equals(basename(one), basename(other)) &&
                                         have_one_inode(dirname(one), dirname(other)));
    free(one);
    free(other);
    return same;
}

/* Closes the file whatever happens. On failure, errno says why. */
static bool write_and_close(FILE *file, const void *bytes, size_t length, bool durably) {
    bool written = fwrite(bytes, 1, length, file) == length;
    if (written && durably)
        written = fflush(file) == 0 && fsync(fileno(file)) == 0;
    bool closed = fclose(file) == 0;
    return written && closed;
}

bool file_write_text(const char *path, const char *text, Error *error) {
    FILE *file = fopen(path, "w");
    if (!file || !write_and_close(file, text, strlen(text), false))
        return FAIL(error, ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    return true;
}

/* Writes a temporary file beside the target, and renames it over the target. */
bool file_replace_bytes(const char *path, const void *bytes, size_t length, Error *error) {
    uint64_t unique = hash_number((uint64_t)clock_calendar(), (uint64_t)getpid());
    char *draft = string_format("%s.%016llx.part", path, (unsigned long long)unique);
    FILE *file = fopen(draft, "wx");
    bool written = file && write_and_close(file, bytes, length, true);
    if (written)
        written = rename(draft, path) == 0;
    if (!written)
        error_set(error, ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    if (file && !written)
        unlink(draft);
    free(draft);
    return written;
}

bool file_replace_text(const char *path, const char *text, Error *error) {
    return file_replace_bytes(path, text, strlen(text), error);
}
