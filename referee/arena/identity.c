#include "referee/arena/identity.h"

#include <netdb.h>
#include <string.h>
#include <uv.h>

#define THIS_MACHINE "localhost"

static bool is_this_machine(const char *numeric) {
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

/* One of the host's addresses, always the same one. NULL if it has none. Caller frees. */
static char *resolve(const char *host) {
    char *name = *host == '[' ? string_slice(host + 1, host + strlen(host) - 1) : string_copy(host);
    struct addrinfo *addresses = NULL;
    int code = getaddrinfo(name, NULL, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &addresses);
    free(name);
    if (code != 0)
        return NULL;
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
    freeaddrinfo(addresses);
    return least;
}

bool identity_host_resolves(const char *host) {
    char *numeric = resolve(host);
    bool resolves = numeric != NULL;
    free(numeric);
    return resolves;
}

/* Its address if it has one now, and else its name. */
static char *identity_of_host(const Url *url) {
    char *numeric = resolve(url->host);
    /* On the web's own ports, one address serves many sites and tells them apart by name. */
    bool by_name = !numeric || url->port == 80 || url->port == 443;
    char *identity = string_copy(numeric && is_this_machine(numeric) ? THIS_MACHINE
                                 : by_name                           ? url->host
                                                                     : numeric);
    free(numeric);
    return identity;
}

char *identity_of_other_host(const Url *url) {
    char *host = identity_of_host(url);
    if (!string_equals(host, THIS_MACHINE))
        return host;
    free(host);
    return NULL;
}

char *identity_of_url(const Url *url) {
    char *host = identity_of_host(url),
         *identity = string_format("%s:%d%s", host, url->port, url->path);
    free(host);
    return identity;
}

char *identity_of_local_port(int port) {
    return string_format(THIS_MACHINE ":%d", port);
}

void identity_list(const Address *address, Strings *identities) {
    FOR_EACH (const Url, url, &address->urls)
        LIST_PUSH(identities, identity_of_url(url));
    if (address->fixed_port)
        LIST_PUSH(identities, identity_of_local_port(address->fixed_port));
}
