/* Names: what makes a good one, and a set that numbers them in the order they were added. */
#pragma once

#include "base/error.h"
#include "base/memory.h"

enum { NAME_UNKNOWN = -1, NAME_LIMIT_CHARACTERS = 100 };

/* Refuses a name of a bot, a version or a tournament that is empty, too long or unprintable. */
bool name_check(const char *name, Error *error);
/* One spelling for a name from a sheet or a form: accents composed, and no-break spaces plain.
 * Caller frees.
 */
char *name_tidy(const char *name);
/* A key under which a name that was typed twice, on different keyboards, is one: in any letter
 * case, with any apostrophe and any number of spaces. Caller frees. */
char *name_loose_key(const char *name);
/* Compares names, ignoring letter case and invisible marks. */
bool name_equals(const char *a, const char *b);
/* "name@version", or the name alone for a NULL version. Caller frees. */
char *name_with_version(const char *name, const char *version);

typedef LIST(char *) Strings;

/* Frees the strings too. */
void strings_free(Strings *strings);

/* Empty when zeroed. Release with names_free(). */
typedef struct {
    Strings list;
    int *slots; /* open addressing; each holds a name's number plus one */
    size_t slot_count;
} Names;

int names_find(const Names *names, const char *name);
/* The name's number. A new name is copied. */
int names_add(Names *names, const char *name);
void names_free(Names *names);
