#include "app/enter.h"

#include "base/unicode.h"
#include "referee/arena/claims.h"
#include "referee/causes.h"

#include <string.h>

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
    Strings servers = {0};
    identity_list(address, &servers);
    FOR_EACH (char *, server, &servers) {
        const char *holder = reserve(&lineup->servers, &lineup->server_owners, *server, owner);
        if (holder)
            error_set(error, ERROR_INPUT,
                      "duplicate endpoint: %s is also the endpoint of %s. A bot holds one game at "
                      "a time, so each entrant needs its own%s",
                      *server, holder,
                      address->urls.count > 0 && strchr(address->urls.items[0].text, '?')
                          ? ". Another query is not enough"
                          : "");
    }
    strings_free(&servers);
    return !error->kind;
}

void lineup_reserve_entrants(Lineup *lineup, const Tournament *tournament, int except) {
    lineup->joined = tournament;
    for (int number = 0; number < tournament->entrants.count; number++) {
        const Entrant *entrant = &tournament->entrants.items[number];
        /* A clash among those already in is no reason to refuse a change. */
        Error old_clash = {0};
        Address address;
        if (number == except || entrant->withdrawn)
            continue;
        reserve_name(lineup, entrant->name, "an entrant");
        if (entrant->server) {
            reserve(&lineup->servers, &lineup->server_owners, entrant->server, entrant->name);
        } else if (*entrant->address && address_read(entrant->address, &address, &old_clash)) {
            lineup_reserve_endpoints(lineup, &address, entrant->name, &old_clash);
            address_free(&address);
        }
        error_clear(&old_clash);
    }
}

/* Gives the entrant the first free one of "name", "name#2", "name#3"... Another version of the
 * first entrant keeps the plain name as its lineage, by which other tournaments know it. */
static void number_name(Lineup *lineup, Entrant *entrant, bool is_another_version) {
    char *plain = entrant->name;
    entrant->name = string_copy(plain);
    for (int number = 2; reserve_name(lineup, entrant->name, "another bot"); number++) {
        free(entrant->name);
        entrant->name = string_format("%s#%d", plain, number);
    }
    if (is_another_version && !string_equals(entrant->name, plain))
        entrant->lineage = plain;
    else
        free(plain);
}

static bool has_another_version(const Lineup *lineup, const Entrant *entrant) {
    return lineup->versions_may_share_a_name &&
           !string_equals(entrant->version, lineup->entrants->items[0].version);
}

/* A roster can have a name such as s01@w1. Typed again, that means the entrant and not a version.
 */
static void prefer_known_name(const Lineup *lineup, Entrant *entrant) {
    char *whole = name_with_version(entrant->name, entrant->version);
    if (!lineup->joined || !entrant->version || tournament_find(lineup->joined, whole) == NOBODY) {
        free(whole);
        return;
    }
    free(entrant->name);
    free(entrant->version);
    entrant->name = whole;
    entrant->version = NULL;
}

static bool enter_one(Lineup *lineup, const Entry *entry, Error *error) {
    Entrants *entrants = lineup->entrants;
    LIST_PUSH(entrants,
              (Entrant){.name = string_copy(entry->name),
                        .version = string_copy(entry->version),
                        .address = address_text(&entry->address),
                        .is_unnamed = entry->is_unnamed && entry->address.kind == ADDRESS_URLS});
    Entrant *entrant = &entrants->items[entrants->count - 1];
    prefer_known_name(lineup, entrant);
    if (!lineup_reserve_endpoints(lineup, &entry->address, entry->name, error))
        return false;
    if (entry->is_unnamed)
        return true;
    if (!has_another_version(lineup, entrant) ||
        !string_equals(entrant->name, entrants->items[0].name))
        return lineup_reserve_name(lineup, entrant->name, "another bot", error);
    number_name(lineup, entrant, true);
    return true;
}

bool enter(Lineup *lineup, const Entries *entries, Error *error) {
    int first = lineup->entrants->count;
    FOR_EACH (const Entry, entry, entries) {
        if (!enter_one(lineup, entry, error)) {
            error_prefix(error, "bot %.200s", entry->label);
            return false;
        }
    }
    /* Default names come last, so that they make way for chosen ones. */
    for (int i = 0; i < entries->count; i++) {
        Entrant *entrant = &lineup->entrants->items[first + i];
        if (entries->items[i].is_unnamed)
            number_name(lineup, entrant, entrant->version && has_another_version(lineup, entrant));
    }
    return true;
}

bool enter_check_size(const Tournament *tournament, Error *error) {
    if (tournament->benchmarks && tournament->entrants.count == tournament->benchmarks)
        return REFUSE_FOR(error, CAUSE_NO_STUDENTS, "there are benchmarks, but no students");
    if (tournament->entrants.count < 2 && !tournament_is_hosted(tournament))
        return REFUSE_FOR(error, CAUSE_TOO_FEW_BOTS, "a tournament needs at least two bots");
    if (tournament->entrants.count > MAX_ENTRANTS)
        return REFUSE(error, "more than the limit of %d entrants", MAX_ENTRANTS);
    long long games = tournament_count_games(tournament);
    return games <= MAX_GAMES ||
           REFUSE_FOR(error, CAUSE_TOO_MANY_GAMES, "that is %lld games, and the limit is %d", games,
                      MAX_GAMES);
}

void lineup_free(Lineup *lineup) {
    names_free(&lineup->names);
    names_free(&lineup->servers);
    strings_free(&lineup->name_owners);
    strings_free(&lineup->server_owners);
}

void entries_free(Entries *entries) {
    FOR_EACH (Entry, entry, entries) {
        free(entry->name);
        free(entry->version);
        address_free(&entry->address);
    }
    free(entries->items);
    *entries = (Entries){0};
}
