#include "bots/learner/journal.h"

#include "base/memory.h"
#include "bots/learner/format.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct Journal {
    char *path; /* with links resolved, so that a rewrite replaces the file and not a link */
    int file;
    size_t length;
    bool is_behind; /* the book, since a write failed */
};

size_t journal_limit(int capacity) {
    return MEMORY_HEADER_BYTES + 2 * (size_t)capacity * MEMORY_RECORD_BYTES;
}

static bool cannot(const char *verb, ErrorKind kind, Error *error) {
    return FAIL(error, kind, "cannot %s this memory: %s", verb, strerror(errno));
}

/* flock(), unlike base/lock.h, also keeps out a second learner in this process. */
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
    /* If the name has passed to another file, the holder rewrote it as we were opening. */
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
    return journal->length == bytes->length ||
           ftruncate(journal->file, (off_t)journal->length) == 0 ||
           cannot("mend", ERROR_SYSTEM, error);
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

/* The new file is whole, on disk and locked before it takes the name. */
static bool replace(Journal *journal, const Text *bytes, Error *error) {
    char *draft = string_format("%s.rewriting", journal->path);
    struct stat old;
    unlink(draft);
    int file = open(draft, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool is_done = file >= 0 && flock(file, LOCK_EX | LOCK_NB) == 0 &&
                   fstat(journal->file, &old) == 0 && fchmod(file, old.st_mode & 0777) == 0 &&
                   write_at(file, 0, bytes) && fsync(file) == 0 &&
                   rename(draft, journal->path) == 0;
    if (is_done) {
        close(journal->file);
        journal->file = file;
        journal->length = bytes->length;
    } else {
        cannot("rewrite", ERROR_SYSTEM, error);
        unlink(draft);
        if (file >= 0)
            close(file);
    }
    free(draft);
    return is_done;
}

static bool rewrite(Journal *journal, const Book *book, Error *error) {
    Text bytes = {0};
    format_add_header(&bytes);
    for (const Entry *slot = book->slots; slot < book->slots + book->capacity; slot++)
        if (slot->stamp)
            format_add_entries(&bytes, slot, 1);
    bool is_done = replace(journal, &bytes, error);
    text_free(&bytes);
    return is_done;
}

bool journal_save(Journal *journal, const Book *book, const Entry *changed, int count,
                  Error *error) {
    Text bytes = {0};
    format_add_entries(&bytes, changed, count);
    bool fits = journal->length + bytes.length <= journal_limit(book->capacity);
    bool is_saved = fits && !journal->is_behind ? append(journal, &bytes, error)
                                                : rewrite(journal, book, error);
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
