/*
 * The set of names is a hash table with linear probing, kept at most half full. Its slots point
 * into a list that holds the names in the order they were added.
 */
#include "base/names.h"

#include "base/hash.h"
#include "base/unicode.h"

bool name_check(const char *name, Error *error) {
    if (!*name)
        return REFUSE(error, "the name is empty");
    if (unicode_length(name) > NAME_LIMIT_CHARACTERS)
        return REFUSE(error, "the name is longer than the limit of %d characters",
                      NAME_LIMIT_CHARACTERS);
    if (!unicode_is_printable(name))
        return REFUSE(
            error,
            "the name \"%s\" has a line break, a control character or bytes that are not UTF-8",
            name);
    return true;
}

char *name_tidy(const char *name) {
    static const char *const NO_BREAK_SPACES[] = {"\u00a0", "\u2007", "\u202f"};
    char *tidy = unicode_compose(name), *to = tidy;
    for (const char *from = tidy; *from;) {
        const char *rest = NULL;
        for (size_t i = 0; i < COUNT_OF(NO_BREAK_SPACES) && !rest; i++)
            rest = string_after(from, NO_BREAK_SPACES[i]);
        *to++ = *(rest ? " " : from);
        from = rest ? rest : from + 1;
    }
    *to = '\0';
    return tidy;
}

char *name_loose_key(const char *name) {
    char *key = unicode_fold(name), *to = key;
    for (const char *from = key; *from;) {
        const char *rest = string_after(from, "’");
        if (!string_after(from, "  "))
            *to++ = *(rest ? "'" : from);
        from = rest ? rest : from + 1;
    }
    *to = '\0';
    return key;
}

bool name_equals(const char *a, const char *b) {
    char *one = unicode_fold(a), *other = unicode_fold(b);
    bool same = string_equals(one, other);
    free(one);
    free(other);
    return same;
}

char *name_with_version(const char *name, const char *version) {
    return version ? string_format("%s@%s", name, version) : string_copy(name);
}

static int *slot_of(const Names *names, const char *name) {
    size_t mask = names->slot_count - 1, at = hash_string(0, name) & mask;
    while (names->slots[at] && !string_equals(names->list.items[names->slots[at] - 1], name))
        at = (at + 1) & mask;
    return &names->slots[at];
}

static void grow(Names *names) {
    free(names->slots);
    names->slot_count = GREATER(16, 2 * names->slot_count);
    names->slots = NEW_ARRAY(int, names->slot_count);
    for (int i = 0; i < names->list.count; i++)
        *slot_of(names, names->list.items[i]) = i + 1;
}

int names_find(const Names *names, const char *name) {
    return names->slots ? *slot_of(names, name) - 1 : NAME_UNKNOWN;
}

int names_add(Names *names, const char *name) {
    if (2 * (size_t)names->list.count >= names->slot_count)
        grow(names);
    int *slot = slot_of(names, name);
    if (!*slot) {
        LIST_PUSH(&names->list, string_copy(name));
        *slot = names->list.count;
    }
    return *slot - 1;
}

void strings_free(Strings *strings) {
    FOR_EACH (char *, string, strings)
        free(*string);
    free(strings->items);
    *strings = (Strings){0};
}

void names_free(Names *names) {
    strings_free(&names->list);
    free(names->slots);
    *names = (Names){0};
}
