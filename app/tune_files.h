/* The files that a tuning run keeps, whichever way it tunes. */
#pragma once

#include "base/error.h"

/* The path of the checkpoint that goes with an output file. Caller frees. */
char *tune_file_checkpoint(const char *out);
bool tune_file_exists(const char *path);
/* NULL for anything but a readable plain file; to read a pipe could take for ever. Caller frees. */
char *tune_file_read(const char *path, int limit_mib);
/* Leaves `seed` alone unless the file is a checkpoint. */
void tune_file_find_seed(const char *checkpoint, uint64_t *seed);
/* Says that the checkpoint is of no use, for that cause, which it clears. Returns false. */
bool tune_file_refuse(const char *checkpoint, Error *cause, Error *error);

/* Keeps a second run out, by CHECKPOINT.lock. `out` names the run in a message. -1 on failure. */
int tune_file_lock(const char *checkpoint, const char *out, Error *error);
void tune_file_unlock(const char *checkpoint, int lock);
