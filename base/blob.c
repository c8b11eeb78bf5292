#include "base/blob.h"

#include "base/file.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

enum { CHECKSUM_BYTES = 16 };

typedef struct {
    unsigned char bytes[CHECKSUM_BYTES];
} Checksum;

static Checksum checksum_of(const char *bytes, size_t length) {
    Checksum sum;
    crypto_generichash(sum.bytes, sizeof sum.bytes, (const unsigned char *)bytes, length, NULL, 0);
    return sum;
}

Text blob_begin(BlobKind kind) {
    Text blob = {0};
    text_format(&blob, "kings %s %d\n", kind.name, kind.format);
    return blob;
}

bool blob_write(Text *blob, const char *path, Error *error) {
    Checksum sum = checksum_of(blob->bytes, blob->length);
    text_append(blob, (const char *)sum.bytes, sizeof sum.bytes);
    bool is_written = file_replace_bytes(path, blob->bytes, blob->length, error);
    text_free(blob);
    return is_written;
}

static bool is_whole(const Text *blob, size_t header_length) {
    if (blob->length < header_length + CHECKSUM_BYTES)
        return false;
    size_t length = blob->length - CHECKSUM_BYTES;
    Checksum sum = checksum_of(blob->bytes, length);
    return memcmp(sum.bytes, blob->bytes + length, sizeof sum.bytes) == 0;
}

bool blob_unwrap(BlobKind kind, const char *source, Text *bytes, Error *error) {
    char *title = string_format("kings %s ", kind.name), *line_end;
    const char *number = string_after(text_string(bytes), title);
    free(title);
    if (!number)
        return REFUSE(error, "%s is not a %s file of kings", source, kind.name);
    long format = strtol(number, &line_end, 10);
    size_t header_length = (size_t)(line_end + 1 - bytes->bytes);
    if (*line_end == '\n' && format != kind.format)
        return REFUSE(error, "%s is a %s in format %ld, and this version of kings reads format %d",
                      source, kind.name, format, kind.format);
    if (*line_end != '\n' || !is_whole(bytes, header_length))
        return REFUSE(error, "%s is damaged: it was cut short or changed, so its checksum is wrong",
                      source);
    bytes->length -= header_length + CHECKSUM_BYTES;
    memmove(bytes->bytes, bytes->bytes + header_length, bytes->length);
    bytes->bytes[bytes->length] = '\0';
    return true;
}

bool blob_read(BlobKind kind, const char *path, Text *content, Error *error) {
    return file_read_bytes(path, kind.limit_mib, content, error) &&
           blob_unwrap(kind, path, content, error);
}
