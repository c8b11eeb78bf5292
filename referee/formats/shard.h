/* Splitting a tournament among machines that never talk to each other. */
#pragma once

#include "referee/formats/tournament.h"

enum { MAX_SHARDS = 10000 };

/* `unit` counts the tournament's pairs in schedule order. True for all if it is not a shard. */
bool shard_has(const Tournament *tournament, int unit);
/* The first setting or entrant in which two shards differ, or NULL. Caller frees. */
char *shard_difference(const Tournament *a, const Tournament *b);
/* An id that all the shards of one tournament share. Caller frees. */
char *shard_uid(const Tournament *tournament);
