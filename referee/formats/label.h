/*
 * What people call a bot. Within a tournament names must differ, so a gate stores its old version
 * as "mybot#2", and a version is often a commit's hash. People read "mybot@3f2c1ab" instead.
 * Programs get the names and versions as they are stored.
 */
#pragma once

#include "base/names.h"
#include "referee/formats/tournament.h"

typedef struct {
    char text[2 * 4 * NAME_LIMIT_CHARACTERS + 32]; /* a name and a version, in UTF-8 */
} Label;

/* Is it what label_of() makes of a hash? */
bool version_is_short_hash(const char *version);
/* Do two different versions have the same short form? Either may be NULL. */
bool versions_look_alike(const char *a, const char *b);

/* "name@version", or the name alone for a NULL version. */
Label label_of(const char *name, const char *version, bool shortens_hash);
/* "mybot@3f2c1ab". The hash stays whole if another entrant's begins the same way. */
Label entrant_label(const Tournament *tournament, int number);
/* The same where a tournament has several versions of that bot, and otherwise just its name. */
Label entrant_short_label(const Tournament *tournament, int number);
Label seat_label(const Tournament *tournament, const GameRecord *record, Seat seat);
