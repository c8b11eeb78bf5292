#include "bots/learner/format.h"

#include "base/hash.h"

#include <string.h>

#define MAGIC "kings learner\n"

enum { MAGIC_BYTES = sizeof MAGIC - 1, CHECKSUM_AT = 41, CHECKSUM_BYTES = 6, MARK_AT = 47 };
enum { MARK_MORE = '+', MARK_END = '\n' };

static void put(uint8_t **cursor, uint64_t number, int width) {
    for (int i = 0; i < width; i++)
        *(*cursor)++ = (uint8_t)(number >> 8 * i);
}

static uint64_t take(const uint8_t **cursor, int width) {
    uint64_t number = 0;
    for (int i = 0; i < width; i++)
        number |= (uint64_t) * (*cursor)++ << 8 * i;
    return number;
}

static uint64_t checksum(const uint8_t *record) {
    uint64_t sum = hash_number(record[MARK_AT], record[0]);
    for (const uint8_t *cursor = record + 1; cursor < record + CHECKSUM_AT;)
        sum = hash_number(sum, take(&cursor, 8));
    return sum >> (64 - 8 * CHECKSUM_BYTES);
}

static void encode(const Entry *entry, uint8_t mark, uint8_t *record) {
    uint8_t *cursor = record;
    put(&cursor, entry->key, 8);
    put(&cursor, entry->stamp, 8);
    put(&cursor, (uint64_t)entry->count, 1);
    for (int i = 0; i < DIRECTIONS; i++) {
        put(&cursor, entry->moves[i].to, 1);
        put(&cursor, (uint16_t)entry->moves[i].score, 2);
    }
    record[MARK_AT] = mark;
    put(&cursor, checksum(record), CHECKSUM_BYTES);
}

static bool decode(const uint8_t *record, Entry *entry) {
    const uint8_t *cursor = record;
    entry->key = take(&cursor, 8);
    entry->stamp = take(&cursor, 8);
    entry->count = (int)take(&cursor, 1);
    for (int i = 0; i < DIRECTIONS; i++) {
        entry->moves[i].to = (Square)take(&cursor, 1);
        entry->moves[i].score = (int16_t)take(&cursor, 2);
    }
    return take(&cursor, CHECKSUM_BYTES) == checksum(record) && entry->count <= DIRECTIONS;
}

void format_add_header(Text *bytes) {
    text_add(bytes, MAGIC);
    text_append(bytes, (char[]){MEMORY_VERSION % 256, MEMORY_VERSION / 256}, 2);
}

void format_add_entries(Text *bytes, const Entry *entries, int count) {
    for (int i = 0; i < count; i++) {
        uint8_t record[MEMORY_RECORD_BYTES];
        encode(&entries[i], i + 1 < count ? MARK_MORE : MARK_END, record);
        text_append(bytes, (const char *)record, sizeof record);
    }
}

static bool check_header(const Text *bytes, Error *error) {
    if (bytes->length < MEMORY_HEADER_BYTES || memcmp(bytes->bytes, MAGIC, MAGIC_BYTES) != 0)
        return REFUSE(error, "this is not a learner's memory. Name another file, or a new one");
    int version = (int)take(&(const uint8_t *){(const uint8_t *)bytes->bytes + MAGIC_BYTES}, 2);
    return version == MEMORY_VERSION ||
           REFUSE(error,
                  "this memory has format %d, and this kings reads only format %d. Use a newer "
                  "kings, or name another file",
                  version, MEMORY_VERSION);
}

/* A kill leaves a write short. A power cut may also pad it with zeros, which end no record. */
static size_t without_padding(const Text *bytes) {
    size_t length = bytes->length;
    while (length > MEMORY_HEADER_BYTES && bytes->bytes[length - 1] == 0)
        length--;
    return length;
}

bool format_read(const Text *bytes, Book *book, size_t *intact, Error *error) {
    if (!check_header(bytes, error))
        return false;
    const uint8_t *file = (const uint8_t *)bytes->bytes;
    size_t length = without_padding(bytes);
    Entry entry;
    *intact = MEMORY_HEADER_BYTES;
    for (size_t at = *intact; at + MEMORY_RECORD_BYTES <= length; at += MEMORY_RECORD_BYTES) {
        if (!decode(file + at, &entry))
            return REFUSE(error,
                          "this memory is damaged at byte %zu. Cut it to that length to keep "
                          "what comes before, or name another file",
                          at);
        for (; file[at + MARK_AT] == MARK_END && *intact <= at; *intact += MEMORY_RECORD_BYTES)
            if (decode(file + *intact, &entry))
                book_put(book, &entry);
    }
    return true;
}
