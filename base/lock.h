/*
 * Named locks, as byte ranges of one empty file. A lock belongs to the descriptor that took it, so
 * two descriptors exclude each other even within a process. The kernel drops a lock when that
 * descriptor is closed, however its process ends. A child shares its parent's locks until it calls
 * exec, so a child must exec or exit promptly.
 */
#pragma once

#include "base/error.h"

/* Creates the file, open to all users, if it is missing. -1 on failure. */
int lock_file_open(const char *path, Error *error);
/* True as well if this descriptor holds it already. */
bool lock_take(int file, const char *name);
void lock_release(int file, const char *name);
/* Is it held through another descriptor? Here and below, a read-only `file` is enough. */
bool lock_is_held(int file, const char *name);

typedef struct {
    char text[32];
} LockHolder;

/* "process 4711", or "in another container" for one whose id cannot be seen from here. */
LockHolder lock_holder(int file, const char *name);
