/* Gathering entrants from what users type, with no name and no endpoint twice. */
#pragma once

#include "base/names.h"
#include "referee/arena/address.h"
#include "referee/formats/tournament.h"

/* Set `entrants` and zero the rest. Release with lineup_free(), which leaves the entrants. */
typedef struct {
    Entrants *entrants;
    bool versions_may_share_a_name; /* where two versions of one bot are compared */
    Names names, endpoints;
    Strings name_owners, endpoint_owners; /* how a message refers to whoever has each */
} Lineup;

/* These refuse what someone else has. `owner` is how to refer to this entrant from now on. */
bool lineup_reserve_name(Lineup *lineup, const char *name, const char *owner, Error *error);
bool lineup_reserve_endpoints(Lineup *lineup, const Address *address, const char *owner,
                              Error *error);
/* Adds bots named as on the command line: [NAME[@VERSION]=]ADDRESS. */
bool lineup_add_words(Lineup *lineup, const char *const *words, int count, Error *error);
void lineup_free(Lineup *lineup);
