/*
 * The learner's memory file, which it alone may use while it runs. Each game is appended. When that
 * would pass the size limit, the book is written to FILE.rewriting, which then replaces the file.
 */
#pragma once

#include "base/error.h"
#include "bots/learner/book.h"

enum { JOURNAL_MOST_POSITIONS = 1 << 18 };

typedef struct Journal Journal;

/* In bytes: two records for each position of a book with that capacity. */
size_t journal_limit(int capacity);
/* Reads the file into `book`, or creates it. One that is refused is left as it was. */
Journal *journal_open(const char *path, Book *book, Error *error);
/* `changed` is what one game did to `book`. After a failure, the next call saves everything. */
bool journal_save(Journal *journal, const Book *book, const Entry *changed, int count,
                  Error *error);
/* Takes NULL too. */
void journal_close(Journal *journal);
