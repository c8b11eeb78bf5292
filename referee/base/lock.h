/*
 * Named locks between processes, as byte ranges of one empty file. The kernel drops them when their
 * process ends, however it ends, and also when that process closes any descriptor of the file.
 */
#pragma once

#include "referee/base/error.h"

/* Creates the file, open to all users, if it is missing. -1 on failure. */
int lock_file_open(const char *path, Error *error);
/* True as well if this process holds it already. */
bool lock_take(int file, const char *name);
void lock_release(int file, const char *name);
/* By another process. */
bool lock_is_held(int file, const char *name);

typedef struct {
    char text[32];
} LockHolder;

/* "process 4711", or "in another container" for one whose id cannot be seen from here. */
LockHolder lock_holder(int file, const char *name);
