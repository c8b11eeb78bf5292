/*
 * The learner's memory file: a log of book entries, locked while a learner uses it. Each game is
 * appended. When that would pass the size limit, the log is compacted: the book is written to
 * FILE.rewriting, which then replaces the file.
 *
 * Numbers in the file are little-endian. Any change to this layout needs a new version, and the
 * reader must go on accepting the old ones.
 *
 *   header   14  "kings learner\n"
 *             2  version
 *   record    8  key
 *             8  stamp
 *             1  number of moves
 *            24  eight times: a square, then its signed score in two bytes
 *             6  checksum of the rest of the record
 *             1  '+' if the same write goes on in the next record, else '\n'
 *
 * Of the records with one key, that with the highest stamp counts.
 */
#pragma once

#include "base/error.h"
#include "bots/learner/book.h"

enum { MEMORY_VERSION = 1, MEMORY_HEADER_BYTES = 16, MEMORY_RECORD_BYTES = 48 };

void format_add_header(Text *bytes);
/* A reader takes all of these entries, or none. */
void format_add_entries(Text *bytes, const BookEntry *entries, int count);
/* Reads a whole file into `book`. `intact` gets its length without any torn last write. */
bool format_read(const Text *bytes, Book *book, size_t *intact, Error *error);

enum { JOURNAL_MOST_POSITIONS = 1 << 18 };

typedef struct Journal Journal;

/* In bytes: two records for each position of a book with that capacity. */
size_t journal_limit(int capacity);
/* Reads the file into `book`, or creates it. One that is refused is left as it was. */
Journal *journal_open(const char *path, Book *book, Error *error);
/* `changed` is what one game did to `book`. After a failure, the next call saves everything. */
bool journal_save(Journal *journal, const Book *book, const BookEntry *changed, int count,
                  Error *error);
/* Takes NULL too. */
void journal_close(Journal *journal);
