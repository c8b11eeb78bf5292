/* The ways of naming a bot: [NAME[@VERSION]=]ADDRESS. Release each Address with address_free(). */
#pragma once

#include "referee/arena/address.h"
#include "referee/formats/tournament.h"

/* Reads a strategy, a command or URLs. */
bool naming_read_address(const char *text, Address *address, Error *error);
/* The same for a command line, where a bare word that is no known host is taken for a typo. */
bool naming_read_typed_address(const char *text, Address *address, Error *error);
/* A bot that is given no name has its default in `lineage`, to make way for a chosen one. */
bool naming_read_word(const char *word, Entrant *entrant, Address *address, Error *error);
