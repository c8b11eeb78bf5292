/* Splitting a tournament among machines that never talk to each other. */
#pragma once

#include "referee/formats/tournament.h"

enum { MAX_SHARDS = 10000 };

/* `unit` counts the tournament's pairs in schedule order. True for all if it is not a shard. */
bool shard_has(const Tournament *tournament, int unit);
/* NULL if two have the settings and entrants to be parts of one whole; or else what differs. Caller
 * frees. */
char *shard_difference(const Tournament *a, const Tournament *b);
/* The same for all the parts of one whole. Caller frees. */
char *shard_uid(const Tournament *tournament);
