/* The files of bots/starters, as `kings init` writes them. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

enum { MAX_FILES = 8, MAX_PARTS = 2 };

typedef struct {
    const char *name;
    mode_t mode;
    const unsigned char *parts[MAX_PARTS];
} StarterFile;

typedef struct {
    const char *language;
    const char *build_command; /* may be NULL */
    /* The strategy's file comes first, and a nameless one ends the list. */
    StarterFile files[MAX_FILES + 1];
} Starter;

const Starter *starters_find(const char *language, Error *error);
