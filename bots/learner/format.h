/*
 * The bytes of a memory file. Numbers are little-endian. Any change needs a new version, and the
 * reader must go on accepting the old ones.
 *
 *   header   14  "kings learner\n"
 *             2  version
 *   record    8  key
 *             8  stamp
 *             1  number of moves
 *            24  eight times: a square, then its signed score in two bytes
 *             6  checksum of the rest of the record
 *             1  '+' if it stands or falls with the next record, else '\n'
 *
 * Of the records with one key, that with the highest stamp counts.
 */
#pragma once

#include "base/error.h"
#include "bots/learner/book.h"

enum { MEMORY_VERSION = 1, MEMORY_HEADER_BYTES = 16, MEMORY_RECORD_BYTES = 48 };

void format_add_header(Text *bytes);
/* A reader takes all of these entries, or none. */
void format_add_entries(Text *bytes, const Entry *entries, int count);
/* Reads a whole file into `book`. `intact` gets its length without any torn last write. */
bool format_read(const Text *bytes, Book *book, size_t *intact, Error *error);
