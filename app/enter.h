/* Entering bots in a tournament, with no name and no server twice. */
#pragma once

#include "base/names.h"
#include "referee/arena/address.h"
#include "referee/formats/tournament.h"

/* A bot that asks to be entered. */
typedef struct {
    char *name;
    char *version; /* may be NULL */
    Address address;
    bool is_unnamed;   /* so its name is a default, which gets a number if it is taken */
    const char *label; /* how a message refers to this entry; borrowed */
} Entry;

/* Release with entries_free(). */
typedef LIST(Entry) Entries;

/* Who has which name and server. Set `entrants` and zero the rest. Release with lineup_free(),
 * which leaves the entrants. */
typedef struct {
    Entrants *entrants;
    bool versions_may_share_a_name; /* where two versions of one bot are compared */
    const Tournament *joined;       /* set by lineup_reserve_entrants() */
    Names names, servers;
    Strings name_owners, server_owners; /* how a message refers to whoever has each */
} Lineup;

/* Adds them all to the lineup's entrants, or refuses the first that clashes. It looks host names
 * up. */
bool enter(Lineup *lineup, const Entries *entries, Error *error);

/* These refuse what someone else has. `owner` is how to refer to this entrant from now on. */
bool lineup_reserve_name(Lineup *lineup, const char *name, const char *owner, Error *error);
bool lineup_reserve_endpoints(Lineup *lineup, const Address *address, const char *owner,
                              Error *error);
/* Reserves the names and servers of all who are still in, but for entrant number `except`. */
void lineup_reserve_entrants(Lineup *lineup, const Tournament *tournament, int except);

/* Refuses a tournament that is too small or too large. */
bool enter_check_size(const Tournament *tournament, Error *error);
void lineup_free(Lineup *lineup);
void entries_free(Entries *entries);
