#include "cli/guess.h"

#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MOST_SLIPS = 2, LETTERS_FOR_A_SLIP = 3 };

/* A slip is a letter added, dropped or changed, or two swapped. Letter case is none. */
static bool is_within(const char *typed, const char *name, int slips) {
    while (*name && tolower((unsigned char)*typed) == *name)
        typed++, name++;
    if (!*typed || !*name)
        return strlen(typed) + strlen(name) <= (size_t)slips;
    bool is_swapped = typed[0] == name[1] && typed[1] == name[0];
    return slips-- > 0 && (is_within(typed + 1, name, slips) || is_within(typed, name + 1, slips) ||
                           is_within(typed + 1, name + 1, slips) ||
                           (is_swapped && is_within(typed + 2, name + 2, slips)));
}

bool guess_consider(Guess *guess, const char *name) {
    int allowed = LESSER(MOST_SLIPS, (int)strlen(name) / LETTERS_FOR_A_SLIP);
    for (int most = guess->best ? LESSER(guess->slips - 1, allowed) : allowed;
         most >= 0 && is_within(guess->typed, name, most); most--) {
        guess->best = name;
        guess->slips = most;
    }
    /* A longer form of the name, such as "output" for "out", is the last resort. */
    if (!guess->best && string_after(guess->typed, name)) {
        guess->best = name;
        guess->slips = MOST_SLIPS + 1;
    }
    return guess->best == name;
}
