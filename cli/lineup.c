#include "cli/lineup.h"

#include "base/unicode.h"
#include "cli/naming.h"
#include "referee/arena/identity.h"

/* Who had it already, or NULL if it is now this owner's. */
static const char *reserve(Names *taken, Strings *owners, const char *key, const char *owner) {
    int number = names_add(taken, key);
    if (number < owners->count)
        return owners->items[number];
    LIST_PUSH(owners, string_copy(owner));
    return NULL;
}

static const char *reserve_name(Lineup *lineup, const char *name, const char *owner) {
    char *key = unicode_fold(name);
    const char *holder = reserve(&lineup->names, &lineup->name_owners, key, owner);
    free(key);
    return holder;
}

bool lineup_reserve_name(Lineup *lineup, const char *name, const char *owner, Error *error) {
    if (!name_check(name, error))
        return false;
    const char *holder = reserve_name(lineup, name, owner);
    return !holder || REFUSE(error, "duplicate name: \"%s\" is already taken by %s", name, holder);
}

bool lineup_reserve_endpoints(Lineup *lineup, const Address *address, const char *owner,
                              Error *error) {
    Strings identities = {0};
    identity_list(address, &identities);
    FOR_EACH (char *, identity, &identities) {
        const char *holder =
            reserve(&lineup->endpoints, &lineup->endpoint_owners, *identity, owner);
        if (holder)
            error_set(error, ERROR_INPUT,
                      "duplicate endpoint: %s is also the endpoint of %s. A bot holds one game at "
                      "a time, so each entrant needs its own",
                      *identity, holder);
    }
    strings_free(&identities);
    return !error->kind;
}

static bool read_word(Lineup *lineup, const char *word, Entrant *entrant, Error *error) {
    Address address;
    if (naming_read_word(word, entrant, &address, error))
        lineup_reserve_endpoints(lineup, &address, entrant->name ? entrant->name : entrant->lineage,
                                 error);
    address_free(&address);
    return !error->kind;
}

static char *numbered_name(Lineup *lineup, const char *name) {
    char *candidate = string_copy(name);
    for (int number = 2; reserve_name(lineup, candidate, "another bot"); number++) {
        free(candidate);
        candidate = string_format("%s#%d", name, number);
    }
    return candidate;
}

static bool keep_chosen_name(Lineup *lineup, Entrant *entrant, Error *error) {
    const Entrant *rival = &lineup->entrants->items[0];
    if (lineup->versions_may_share_a_name && string_equals(rival->name, entrant->name) &&
        !string_equals(rival->version, entrant->version)) {
        entrant->lineage = entrant->name;
        entrant->name = numbered_name(lineup, entrant->lineage);
        return true;
    }
    return lineup_reserve_name(lineup, entrant->name, "another bot", error);
}

bool lineup_add_words(Lineup *lineup, const char *const *words, int count, Error *error) {
    Entrants *entrants = lineup->entrants;
    int first = entrants->count;
    if (first + count > MAX_ENTRANTS)
        return REFUSE(error, "more than the limit of %d entrants", MAX_ENTRANTS);
    for (int i = 0; i < count; i++) {
        LIST_PUSH(entrants, (Entrant){0});
        Entrant *entrant = &entrants->items[first + i];
        if (!read_word(lineup, words[i], entrant, error) ||
            (entrant->name && !keep_chosen_name(lineup, entrant, error))) {
            error_prefix(error, "bot %.200s", words[i]);
            return false;
        }
    }
    for (Entrant *entrant = entrants->items + first; entrant < entrants->items + entrants->count;
         entrant++) {
        if (!entrant->name) {
            entrant->name = numbered_name(lineup, entrant->lineage);
            /* "reference@a reference@b" are two versions of one bot, as with a chosen name. */
            bool is_another_version = lineup->versions_may_share_a_name && entrant->version &&
                                      !string_equals(entrant->version, entrants->items[0].version);
            if (!is_another_version || string_equals(entrant->name, entrant->lineage)) {
                free(entrant->lineage);
                entrant->lineage = NULL;
            }
        }
    }
    return true;
}

void lineup_free(Lineup *lineup) {
    names_free(&lineup->names);
    names_free(&lineup->endpoints);
    strings_free(&lineup->name_owners);
    strings_free(&lineup->endpoint_owners);
}
