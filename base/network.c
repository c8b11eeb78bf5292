#include "base/network.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <netdb.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

/* getaddrinfo() cannot be cancelled, so whichever of the thread and the caller is last frees this.
 */
struct Lookup {
    char *name, *address;
    atomic_bool is_done;
    atomic_int owners;
};

/* The least of them, with IPv4 before IPv6. */
static char *choose_address(const struct addrinfo *addresses) {
    char *least = NULL;
    for (const struct addrinfo *address = addresses; address; address = address->ai_next) {
        char text[NI_MAXHOST] = "";
        uv_ip_name(address->ai_addr, text, sizeof text);
        const char *numeric = string_after(text, "::ffff:") ? string_after(text, "::ffff:") : text;
        bool is_v6 = strchr(numeric, ':'), least_is_v6 = least && strchr(least, ':');
        if (!least || (is_v6 != least_is_v6 ? least_is_v6 : strcmp(numeric, least) < 0)) {
            free(least);
            least = string_copy(numeric);
        }
    }
    return least;
}

static bool resolve(Lookup *lookup, int flags) {
    struct addrinfo *addresses = NULL, hints = {.ai_socktype = SOCK_STREAM, .ai_flags = flags};
    if (getaddrinfo(lookup->name, NULL, &hints, &addresses) != 0)
        return false;
    lookup->address = choose_address(addresses);
    freeaddrinfo(addresses);
    return true;
}

static Lookup *new_lookup(const char *host) {
    Lookup *lookup = NEW(Lookup);
    lookup->name =
        *host == '[' ? string_slice(host + 1, host + strlen(host) - 1) : string_copy(host);
    lookup->owners = 1;
    return lookup;
}

static void *resolve_in_background(void *context) {
    Lookup *lookup = context;
    resolve(lookup, 0);
    lookup->is_done = true;
    lookup_close(lookup);
    return NULL;
}

Lookup *lookup_start(const char *host) {
    Lookup *lookup = new_lookup(host);
    lookup->is_done = resolve(lookup, AI_NUMERICHOST);
    if (lookup->is_done)
        return lookup;
    pthread_t thread;
    lookup->owners++;
    if (pthread_create(&thread, NULL, resolve_in_background, lookup) == 0) {
        pthread_detach(thread);
    } else {
        lookup->owners--;
        lookup->is_done = true;
    }
    return lookup;
}

Lookup *lookup_now(const char *host) {
    Lookup *lookup = new_lookup(host);
    resolve(lookup, 0);
    lookup->is_done = true;
    return lookup;
}

bool lookup_is_done(Lookup *lookup) {
    return lookup->is_done;
}

const char *lookup_address(const Lookup *lookup) {
    return lookup->address;
}

void lookup_close(Lookup *lookup) {
    if (--lookup->owners > 0)
        return;
    free(lookup->name);
    free(lookup->address);
    free(lookup);
}

bool host_resolves(const char *host) {
    Lookup *lookup = lookup_now(host);
    bool resolves = lookup->address != NULL;
    lookup_close(lookup);
    return resolves;
}

bool address_is_this_machine(const char *numeric) {
    if (string_after(numeric, "::ffff:"))
        numeric = string_after(numeric, "::ffff:");
    bool found = string_equals(numeric, "127.0.0.1") || string_equals(numeric, "::1") ||
                 string_equals(numeric, "0.0.0.0") || string_equals(numeric, "::");
    uv_interface_address_t *interfaces = NULL;
    int count = 0;
    if (found || string_after(numeric, "127.") || uv_interface_addresses(&interfaces, &count) != 0)
        return found;
    for (int i = 0; i < count && !found; i++) {
        char own[NI_MAXHOST] = "";
        uv_ip_name((const struct sockaddr *)&interfaces[i].address, own, sizeof own);
        found = string_equals(own, numeric);
    }
    uv_free_interface_addresses(interfaces, count);
    return found;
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

bool port_is_listening(int port) {
    return is_bound(AF_INET, port, true) || is_bound(AF_INET6, port, true);
}

bool port_is_unused(int port) {
    return !is_bound(AF_INET, port, false) && !is_bound(AF_INET6, port, false);
}
