#include "cli/lineup.h"

#include "bots/bot.h"
#include "bots/catalog.h"
#include "referee/arena/identity.h"
#include "referee/base/unicode.h"

#include <string.h>
#include <unistd.h>

/* A word such as "refrence" would otherwise be a host that never answers. */
static bool check_bare_word(const char *text, Error *error) {
    bool is_a_command = !strpbrk(text, ":,") && strchr(text, ' ');
    bool could_be_a_typo =
        *text && !is_a_command && !strpbrk(text, ".:/,") && !identity_host_resolves(text);
    bool is_a_file = !strchr(text, ':') &&
                     (*text == '.' || *text == '/' || access(text, F_OK) == 0) &&
                     !identity_host_resolves(text);
    if (is_a_file || is_a_command)
        return REFUSE(error,
                      "\"%s\" looks like a file or a command. To start a bot, write "
                      "'NAME=cmd:COMMAND'; for a sheet of entrants, use --roster",
                      text);
    if (!could_be_a_typo)
        return true;
    char *names = catalog_names();
    error_set(error, ERROR_INPUT,
              "\"%.100s\" is neither a shipped strategy (%s) nor a known host. For a host that is "
              "not up yet, add its port",
              text, names);
    free(names);
    return false;
}

bool lineup_read_address(const char *text, Address *address, Error *error) {
    *address = (Address){0};
    const char *colon = strchr(text, ':');
    /* "random:8080" is a host that happens to share a strategy's name, and "serch:depth=6" a typo.
     */
    bool has_port = colon && strspn(colon + 1, "0123456789") > 0;
    bool has_settings = colon && !has_port && colon[1] != '/' && *text != '[' && strchr(colon, '=');
    if (address_is_command(text) || !((catalog_find(text) && !has_port) || has_settings))
        return address_parse(text, address, error);
    if (!bot_check_spec(text, error))
        return false;
    *address =
        (Address){.kind = ADDRESS_STRATEGY,
                  .launch = string_format("%s%s", catalog_find(text)->name, colon ? colon : "")};
    return true;
}

bool lineup_read_typed_address(const char *text, Address *address, Error *error) {
    *address = (Address){0};
    return (catalog_find(text) || check_bare_word(text, error)) &&
           lineup_read_address(text, address, error);
}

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

/* The program's or the script's file name: "bot.py" for "python3 src/bot.py {port}". */
static char *name_for_command(const char *command) {
    char *copy = string_copy(command), *rest = copy;
    const char *chosen = NULL;
    for (const char *word; (word = strsep(&rest, " \t\n\"';&"));) {
        bool is_plain = *word && *word != '-' && !strpbrk(word, "=:@${");
        if (is_plain && (!chosen || (strpbrk(word, "./") && !strchr(chosen, '.'))))
            chosen = strrchr(word, '/') && strrchr(word, '/')[1] ? strrchr(word, '/') : word;
        if (chosen && *word == '.')
            break;
    }
    char *name = string_copy(chosen ? chosen + (*chosen == '/') : "cmd");
    free(copy);
    return name;
}

static char *default_name(const Address *address) {
    if (address->kind == ADDRESS_URLS)
        return string_format("%s:%d", address->urls.items[0].host, address->urls.items[0].port);
    return address->kind == ADDRESS_COMMAND ? name_for_command(address->launch)
                                            : string_copy(catalog_find(address->launch)->name);
}

/* Sets the name and the version where the word gives them, and returns the address. Caller frees.
 */
static char *split_word(const char *word, Entrant *entrant) {
    const char *stop = word + strcspn(word, "=:"), *at = memchr(word, '@', (size_t)(stop - word));
    if (*stop == '=') {
        entrant->name = string_slice(word, at ? at : stop);
        entrant->version = at ? string_slice(at + 1, stop) : NULL;
        return string_copy(stop + 1);
    }
    char *bare = string_slice(word, at ? at : stop);
    bool is_versioned_strategy = at && catalog_find(bare);
    entrant->version = is_versioned_strategy ? string_slice(at + 1, stop) : NULL;
    char *address = is_versioned_strategy ? string_format("%s%s", bare, stop) : string_copy(word);
    free(bare);
    return address;
}

static bool check_version(const char *version, Error *error) {
    if (!version || name_check(version, error))
        return true;
    error_prefix(error, "after the @");
    return false;
}

/* Leaves a default name in `lineage`, since it may yet have to make way for a chosen one. */
static bool read_word(Lineup *lineup, const char *word, Entrant *entrant, Error *error) {
    char *text = split_word(word, entrant);
    Address address = {0};
    if (!*text)
        error_set(error, ERROR_INPUT, "no strategy, URL or command is given");
    else if ((!entrant->name || name_check(entrant->name, error)) &&
             check_version(entrant->version, error) &&
             lineup_read_typed_address(text, &address, error)) {
        entrant->address = address_text(&address);
        entrant->lineage = entrant->name ? NULL : default_name(&address);
        if (entrant->name || name_check(entrant->lineage, error))
            lineup_reserve_endpoints(lineup, &address,
                                     entrant->name ? entrant->name : entrant->lineage, error);
    }
    address_free(&address);
    free(text);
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
