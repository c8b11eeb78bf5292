#include "referee/arena/claims.h"

#include "base/lock.h"
#include "referee/arena/identity.h"
#include "referee/rules/rng.h"

#include <errno.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

/* Not under $TMPDIR: referees of all users must meet in one place. */
#define LOCK_PATH "/tmp/kings-endpoints.lock"

/* Below the ports given to outgoing connections, one of which could take ours before the bot binds.
 */
enum { FIRST_PORT = 20000, PORT_COUNT = 12000 };

struct Claims {
    int file;
    Rng rng;
    bool port_is_ours[PORT_COUNT];
};

Claims *claims_open(Error *error) {
    int file = lock_file_open(LOCK_PATH, error);
    if (file < 0)
        return NULL;
    Claims *claims = NEW(Claims);
    claims->file = file;
    claims->rng = rng_seeded((uint64_t)clock_calendar() ^ (uint64_t)getpid());
    return claims;
}

bool claims_take(Claims *claims, const char *identity, Error *error) {
    if (lock_take(claims->file, identity))
        return true;
    return REFUSE(error,
                  "%s is in use by another referee (%s). A bot holds one game at a time: "
                  "wait for that one to end, or start another copy of the bot",
                  identity, lock_holder(claims->file, identity).text);
}

void claims_release(Claims *claims, const char *identity) {
    lock_release(claims->file, identity);
}

bool claims_take_all(Claims *claims, const Entrants *entrants, Error *error) {
    Strings identities = {0};
    FOR_EACH (const Entrant, entrant, entrants) {
        Address address;
        if (!entrant->withdrawn && !error->kind &&
            address_read(entrant->address, &address, error)) {
            identity_list(&address, &identities);
            address_free(&address);
        }
    }
    FOR_EACH (char *, identity, &identities)
        claims_take(claims, *identity, error);
    strings_free(&identities);
    return !error->kind;
}

/* With `ignore_closed`, connections that are only waiting to expire do not count. */
static bool is_bound(int family, int port, bool ignore_closed) {
    struct sockaddr_in v4 = {.sin_family = AF_INET,
                             .sin_port = htons((uint16_t)port),
                             .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    struct sockaddr_in6 v6 = {
        .sin6_family = AF_INET6, .sin6_port = v4.sin_port, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    int probe = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (probe < 0)
        return false;
    setsockopt(probe, SOL_SOCKET, SO_REUSEADDR, &(int){ignore_closed}, sizeof(int));
    int result = family == AF_INET ? bind(probe, (struct sockaddr *)&v4, sizeof v4)
                                   : bind(probe, (struct sockaddr *)&v6, sizeof v6);
    bool bound = result != 0 && errno == EADDRINUSE;
    close(probe);
    return bound;
}

bool claims_port_is_listening(int port) {
    return is_bound(AF_INET, port, true) || is_bound(AF_INET6, port, true);
}

int claims_take_free_port(Claims *claims) {
    int start = rng_below(&claims->rng, PORT_COUNT);
    for (int tried = 0; tried < PORT_COUNT; tried++) {
        int offset = (start + tried) % PORT_COUNT, port = FIRST_PORT + offset;
        char *identity = identity_of_local_port(port);
        /* Even a trial bind could take the port from another referee's bot, so look at its lock
         * first. */
        bool is_ours = !claims->port_is_ours[offset] && !lock_is_held(claims->file, identity) &&
                       !is_bound(AF_INET, port, false) && !is_bound(AF_INET6, port, false) &&
                       lock_take(claims->file, identity);
        free(identity);
        if (is_ours) {
            claims->port_is_ours[offset] = true;
            return port;
        }
    }
    return 0;
}

void claims_release_port(Claims *claims, int port) {
    char *identity = identity_of_local_port(port);
    lock_release(claims->file, identity);
    free(identity);
    claims->port_is_ours[port - FIRST_PORT] = false;
}

void claims_close(Claims *claims) {
    if (claims)
        close(claims->file);
    free(claims);
}
