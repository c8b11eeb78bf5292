#include "bots/learner/journal.h"

#include "base/hash.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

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

static void encode(const BookEntry *entry, uint8_t mark, uint8_t *record) {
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

static bool decode(const uint8_t *record, BookEntry *entry) {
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

void format_add_entries(Text *bytes, const BookEntry *entries, int count) {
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

/* A crash can cut a write short, and a power cut can pad it with zeros. No record ends in 0. */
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
    BookEntry entry;
    *intact = MEMORY_HEADER_BYTES;
    for (size_t at = *intact; at + MEMORY_RECORD_BYTES <= length; at += MEMORY_RECORD_BYTES) {
        if (!decode(file + at, &entry))
            return REFUSE(error,
                          "this memory is damaged at byte %zu. Cut it to that length to keep "
                          "what comes before, or name another file",
                          at);
        if (file[at + MARK_AT] != MARK_END)
            continue;
        /* This record completes a write, so all of that write's records now count. */
        for (; *intact <= at; *intact += MEMORY_RECORD_BYTES)
            if (decode(file + *intact, &entry))
                book_put(book, &entry);
    }
    return true;
}

struct Journal {
    char *path; /* with links resolved, so that a rewrite replaces the file and not a link */
    int file;
    size_t length;
    bool is_behind; /* a write failed, so the file lacks some of the book */
};

size_t journal_limit(int capacity) {
    return MEMORY_HEADER_BYTES + 2 * (size_t)capacity * MEMORY_RECORD_BYTES;
}

static bool cannot(const char *verb, ErrorKind kind, Error *error) {
    return FAIL(error, kind, "cannot %s this memory: %s", verb, strerror(errno));
}

/* Opens the file and locks it against other learners, in this process or another. */
static bool claim(Journal *journal, const char *path, Error *error) {
    struct stat opened, named;
    journal->file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY | O_NONBLOCK, 0666);
    if (journal->file < 0 || fstat(journal->file, &opened) != 0)
        return cannot("open", ERROR_INPUT, error);
    if (!S_ISREG(opened.st_mode))
        return REFUSE(error, "a memory must be an ordinary file");
    bool is_locked = flock(journal->file, LOCK_EX | LOCK_NB) == 0;
    if (!is_locked && errno != EWOULDBLOCK)
        return cannot("lock", ERROR_SYSTEM, error);
    journal->path = realpath(path, NULL);
    if (!journal->path || stat(journal->path, &named) != 0)
        return cannot("find", ERROR_SYSTEM, error);
    /* If the path now names another file, its holder compacted it while we were opening it. */
    return (is_locked && named.st_ino == opened.st_ino) ||
           REFUSE(error, "another learner is using this memory. Stop it, or name another file");
}

/* Reads on until the end of the file, or until there are more than `enough` bytes. */
static bool read_past(int file, size_t enough, Text *bytes, Error *error) {
    char block[1 << 16];
    ssize_t got = 0;
    while (bytes->length <= enough && (got = read(file, block, sizeof block)) > 0)
        text_append(bytes, block, (size_t)got);
    return got >= 0 || cannot("read", ERROR_SYSTEM, error);
}

static bool write_at(int file, size_t offset, const Text *bytes) {
    for (size_t done = 0; done < bytes->length;) {
        ssize_t put =
            pwrite(file, bytes->bytes + done, bytes->length - done, (off_t)(offset + done));
        if (put <= 0)
            return false;
        done += (size_t)put;
    }
    return true;
}

static bool append(Journal *journal, const Text *bytes, Error *error) {
    if (!write_at(journal->file, journal->length, bytes))
        return cannot("write", ERROR_SYSTEM, error);
    journal->length += bytes->length;
    return true;
}

static bool load(Journal *journal, Text *bytes, Book *book, Error *error) {
    size_t largest = journal_limit(JOURNAL_MOST_POSITIONS);
    if (!read_past(journal->file, largest, bytes, error))
        return false;
    if (bytes->length == 0) {
        format_add_header(bytes);
        return append(journal, bytes, error);
    }
    if (!format_read(bytes, book, &journal->length, error))
        return false;
    if (bytes->length > largest)
        return REFUSE(error, "this is larger than any learner's memory. Name another file");
    if (journal->length < bytes->length && ftruncate(journal->file, (off_t)journal->length) != 0)
        return cannot("mend", ERROR_SYSTEM, error);
    return true;
}

Journal *journal_open(const char *path, Book *book, Error *error) {
    Journal *journal = NEW(Journal);
    Text bytes = {0};
    bool is_open = claim(journal, path, error) && load(journal, &bytes, book, error);
    text_free(&bytes);
    if (is_open)
        return journal;
    error_prefix(error, "%s", path);
    journal_close(journal);
    return NULL;
}

/* Gives the draft the old file's lock and mode, and has it on disk before it takes the name. */
static bool fill_draft(int draft, int old_file, const Text *bytes) {
    struct stat old;
    if (flock(draft, LOCK_EX | LOCK_NB) != 0 || fstat(old_file, &old) != 0)
        return false;
    if (fchmod(draft, old.st_mode & 0777) != 0 || !write_at(draft, 0, bytes))
        return false;
    return fsync(draft) == 0;
}

/* Replaces the file with one that holds each entry of the book once. */
static bool compact(Journal *journal, const Book *book, Error *error) {
    Text bytes = {0};
    format_add_header(&bytes);
    for (const BookEntry *slot = book->slots; slot < book->slots + book->capacity; slot++)
        if (slot->stamp)
            format_add_entries(&bytes, slot, 1);
    char *path = string_format("%s.rewriting", journal->path);
    unlink(path);
    int draft = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool is_filled = draft >= 0 && fill_draft(draft, journal->file, &bytes);
    bool is_done = is_filled && rename(path, journal->path) == 0;
    if (is_done) {
        close(journal->file);
        journal->file = draft;
        journal->length = bytes.length;
    } else {
        cannot("rewrite", ERROR_SYSTEM, error);
        unlink(path);
        if (draft >= 0)
            close(draft);
    }
    free(path);
    text_free(&bytes);
    return is_done;
}

bool journal_save(Journal *journal, const Book *book, const BookEntry *changed, int count,
                  Error *error) {
    Text bytes = {0};
    format_add_entries(&bytes, changed, count);
    bool fits = journal->length + bytes.length <= journal_limit(book->capacity);
    bool is_saved = fits && !journal->is_behind ? append(journal, &bytes, error)
                                                : compact(journal, book, error);
    text_free(&bytes);
    journal->is_behind = !is_saved;
    if (!is_saved)
        error_prefix(error, "%s", journal->path);
    return is_saved;
}

void journal_close(Journal *journal) {
    if (!journal)
        return;
    if (journal->file >= 0)
        close(journal->file);
    free(journal->path);
    free(journal);
}
