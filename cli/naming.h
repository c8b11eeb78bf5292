/* The ways of naming a bot: [NAME[@VERSION]=]ADDRESS. Release each Address with address_free(). */
#pragma once

#include "app/enter.h"

/* Reads a strategy, a command or URLs. */
bool naming_read_address(const char *text, Address *address, Error *error);
/* The same for a command line, where a bare word that is no known host is taken for a typo. */
bool naming_read_typed_address(const char *text, Address *address, Error *error);
/* Adds an entry for each word, which it borrows. */
bool naming_read_words(const char *const *words, int count, Entries *entries, Error *error);
