/*
 * A tuning run between two generations, as lines of text: a title with the format's version, the
 * settings as "key = value", the generations done, the individuals best first, and a checksum.
 */
#pragma once

#include "bots/tune/tuner.h"

enum { CHECKPOINT_LIMIT_MIB = 4 };

/* `settings` is whole lines, and holds all that decides the run's course. Caller frees. */
char *checkpoint_write(const Tuner *tuner, const char *settings);
/* Restores the generation. Refuses a damaged text, or one with other settings. */
bool checkpoint_read(const char *text, const char *settings, Tuner *tuner, Error *error);
/* Leaves `seed` alone if the text has none. */
void checkpoint_peek_seed(const char *text, uint64_t *seed);
