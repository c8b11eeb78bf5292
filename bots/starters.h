/* The files of bots/starters, as `kings init` writes them and a hosted event offers them. */
#pragma once

#include "base/error.h"

#include <sys/types.h>

enum { MAX_FILES = 9 };

typedef struct {
    const char *language; /* NULL for a file that every starter has */
    const char *name;     /* a path within the bot's folder */
    mode_t mode;
    const unsigned char *text, *ending; /* the ending may be NULL */
    bool is_for_ci;
} StarterFile;

typedef struct {
    const char *build_command; /* may be NULL */
    /* The strategy's file comes first, and a nameless one ends the list. */
    StarterFile files[MAX_FILES + 1];
} Starter;

bool starters_find(const char *language, Starter *starter, Error *error);
/* Only the files for CI, which suit a bot in any language. */
Starter starters_for_ci(void);

typedef struct {
    const char *name;
    const char *run_line; /* starts the strategy's file alone, for other machines to reach */
} StarterLanguage;

/* A nameless one ends the list. */
extern const StarterLanguage STARTER_LANGUAGES[];
