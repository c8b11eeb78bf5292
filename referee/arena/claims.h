/*
 * Which servers are this referee's. A bot holds one game at a time, so no two referees may share a
 * server, and no two endpoints of one referee may use it at once. A server is known by its
 * identity, which is the same for every URL that leads to it.
 */
#pragma once

#include "base/names.h"
#include "base/network.h"
#include "referee/arena/address.h"

/* Release with identity_free(). */
typedef struct {
    char *server;     /* such as "10.0.0.7:8080/path" */
    char *other_host; /* the machine, or NULL if it is this one */
} Identity;

/* The look-up is of the URL's host, and is done. */
Identity identity_from_lookup(const Url *url, const Lookup *lookup);
void identity_free(Identity *identity);
/* Adds every server that the address fixes beforehand, twice if it names it twice. It looks names
 * up, and so is not for the event loop. */
void identity_list(const Address *address, Strings *servers);

typedef struct Claims Claims;

typedef struct {
    int number;    /* of its server, among the claims' names */
    int endpoints; /* that lead to it */
    int in_use;    /* how many of those are using it */
} Claim;

Claims *claims_open(Error *error);
/* Takes every server that the address fixes beforehand, or fails if another referee has one. It
 * looks names up. */
bool claims_take(Claims *claims, const char *address, Error *error);
/* An endpoint joins its server's claim when it opens, and leaves it when it closes. */
Claim *claims_join(Claims *claims, const char *server);
/* False if another referee has the server. */
bool claims_lock(Claims *claims, const Claim *claim);
void claims_leave(Claims *claims, Claim *claim);
const char *claims_server(const Claims *claims, const Claim *claim);
/* Is that server on a port that claims_take_free_port() gave? */
bool claims_is_started_bot(const Claims *claims, const char *server);
/* Takes a local port that nothing uses. 0 if there is none. */
int claims_take_free_port(Claims *claims);
void claims_release_port(Claims *claims, int port);
void claims_close(Claims *claims);
