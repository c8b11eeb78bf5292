/* Between processes, a claim is a named lock in one file that all referees on this machine share.
 */
#include "referee/arena/claims.h"

#include "base/clock.h"
#include "base/lock.h"
#include "referee/rules/rng.h"

#include <assert.h>
#include <unistd.h>

/* Not under $TMPDIR: referees of all users must meet in one place. */
#define LOCK_PATH "/tmp/kings-endpoints.lock"
#define THIS_MACHINE "localhost"

/* Below the ports of outgoing connections, one of which could take ours before the bot binds it. */
enum { FIRST_PORT = 20000, PORT_COUNT = 12000 };

struct Claims {
    int file;
    Names servers;
    LIST(Claim *) claims; /* by the server's number */
    Rng rng;
    bool port_is_ours[PORT_COUNT];
};

Identity identity_from_lookup(const Url *url, const Lookup *lookup) {
    const char *numeric = lookup_address(lookup);
    /* On the web's own ports, one address serves many sites and tells them apart by name. */
    const char *host = !numeric || url->port == 80 || url->port == 443 ? url->host : numeric;
    if (numeric && address_is_this_machine(numeric))
        host = THIS_MACHINE;
    /* A query is left out: it tells a server how to play, and does not make it another. */
    return (Identity){string_format("%s:%d%s", host, url->port, url->path),
                      string_equals(host, THIS_MACHINE) ? NULL : string_copy(host)};
}

void identity_free(Identity *identity) {
    free(identity->server);
    free(identity->other_host);
}

static char *local_server(int port) {
    return string_format(THIS_MACHINE ":%d", port);
}

void identity_list(const Address *address, Strings *servers) {
    if (address->command.fixed_port)
        LIST_PUSH(servers, local_server(address->command.fixed_port));
    if (address->kind != ADDRESS_URLS)
        return;
    FOR_EACH (const Url, url, &address->urls) {
        Lookup *lookup = lookup_now(url->host);
        Identity identity = identity_from_lookup(url, lookup);
        LIST_PUSH(servers, string_copy(identity.server));
        identity_free(&identity);
        lookup_close(lookup);
    }
}

Claims *claims_open(Error *error) {
    int file = lock_file_open(LOCK_PATH, error);
    if (file < 0)
        return NULL;
    Claims *claims = NEW(Claims);
    claims->file = file;
    claims->rng = rng_seeded((uint64_t)clock_calendar() ^ (uint64_t)getpid());
    return claims;
}

bool claims_take(Claims *claims, const char *address, Error *error) {
    Address parsed;
    if (!address_read(address, &parsed, error))
        return false;
    Strings servers = {0};
    identity_list(&parsed, &servers);
    FOR_EACH (char *, server, &servers)
        if (!lock_take(claims->file, *server))
            error_set(error, ERROR_INPUT,
                      "%s is in use by another referee (%s). A bot holds one game at a time: "
                      "wait for that one to end, or start another copy of the bot",
                      *server, lock_holder(claims->file, *server).text);
    strings_free(&servers);
    address_free(&parsed);
    return !error->kind;
}

Claim *claims_join(Claims *claims, const char *server) {
    int number = names_add(&claims->servers, server);
    if (number == claims->claims.count)
        LIST_PUSH(&claims->claims, NEW(Claim));
    Claim *claim = claims->claims.items[number];
    claim->number = number;
    claim->endpoints++;
    return claim;
}

bool claims_lock(Claims *claims, const Claim *claim) {
    return lock_take(claims->file, claims_server(claims, claim));
}

void claims_leave(Claims *claims, Claim *claim) {
    assert(claim->endpoints > 0);
    if (--claim->endpoints == 0)
        lock_release(claims->file, claims_server(claims, claim));
}

const char *claims_server(const Claims *claims, const Claim *claim) {
    return claims->servers.list.items[claim->number];
}

bool claims_is_started_bot(const Claims *claims, const char *server) {
    const char *digits = string_after(server, THIS_MACHINE ":");
    long port = digits ? strtol(digits, NULL, 10) : 0;
    return port >= FIRST_PORT && port < FIRST_PORT + PORT_COUNT &&
           claims->port_is_ours[port - FIRST_PORT];
}

static bool take_port(Claims *claims, int port) {
    char *server = local_server(port);
    /* Even a trial bind could take the port from another referee's bot, so its lock comes first. */
    bool is_free = !claims->port_is_ours[port - FIRST_PORT] &&
                   !lock_is_held(claims->file, server) && port_is_unused(port);
    bool is_taken = is_free && lock_take(claims->file, server);
    claims->port_is_ours[port - FIRST_PORT] |= is_taken;
    free(server);
    return is_taken;
}

int claims_take_free_port(Claims *claims) {
    int start = rng_below(&claims->rng, PORT_COUNT);
    for (int tried = 0; tried < PORT_COUNT; tried++) {
        int port = FIRST_PORT + (start + tried) % PORT_COUNT;
        if (take_port(claims, port))
            return port;
    }
    return 0;
}

void claims_release_port(Claims *claims, int port) {
    char *server = local_server(port);
    lock_release(claims->file, server);
    free(server);
    claims->port_is_ours[port - FIRST_PORT] = false;
}

void claims_close(Claims *claims) {
    if (!claims)
        return;
    close(claims->file);
    FOR_EACH (Claim *, claim, &claims->claims)
        free(*claim);
    free(claims->claims.items);
    names_free(&claims->servers);
    free(claims);
}
