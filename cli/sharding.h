/* `run --shard I/N`. */
#pragma once

#include "cli/sitting.h"

/* Reads the option, once the format and the entrants are known. Does nothing if it was not given.
 */
bool sharding_read(const Arguments *arguments, Tournament *tournament, Error *error);
/* Like sitting_create(), but if the database has this shard already, it is reopened. */
bool sharding_open(Sitting *sitting, Error *error);
