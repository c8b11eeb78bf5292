/* The page as one file, with every answer that the API would give packed into it. */
#pragma once

#include "base/error.h"

typedef struct {
    const char *database, *out; /* paths */
    const char *tournament;     /* NULL for all of them */
    bool opens_on_history;      /* and not on that tournament, or the latest */
    bool shows_replies, shows_logs;
} SnapshotOptions;

/* Returns the size of the file in bytes, or 0 with an error. */
size_t snapshot_write(const SnapshotOptions *options, Error *error);
