#include "base/policy.h"

#include <arpa/inet.h>
#include <string.h>

enum { IPV4_AT = 12, IPV4_PREFIX_BITS = 96, ALL_BITS = 128 };

static const char *const LOOPBACK[] = {"127.0.0.0/8", "0.0.0.0/8", "::1", "::"};

/* All that is global in IPv6 lies in 2000::/3. */
static const char *const MAY_BE_PUBLIC[] = {"0.0.0.0/0", "2000::/3"};

/* From IANA's registries of special-purpose addresses. */
static const char *const NOT_PUBLIC[] = {
    "10.0.0.0/8",     "172.16.0.0/12",   "192.168.0.0/16", /* private */
    "100.64.0.0/10",                                       /* shared, behind a carrier's NAT */
    "169.254.0.0/16",                                      /* link-local */
    "224.0.0.0/4",    "240.0.0.0/4",                       /* multicast, reserved and broadcast */
    "192.0.0.0/24",   "198.18.0.0/15",   "2001::/23",      /* protocols' own, such as Teredo */
    "192.0.2.0/24",   "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", /* for examples */
};

/* IPv6 addresses that a gateway or a tunnel turns into the IPv4 address inside them. */
static const struct {
    const char *network;
    int ipv4_at;
} WRAPPERS[] = {{"64:ff9b::/96", IPV4_AT}, {"2002::/16", 2}};

static Network ipv4(const uint8_t *bytes) {
    Network address = {.bytes = {[10] = 0xFF, 0xFF}, .bits = ALL_BITS};
    memcpy(address.bytes + IPV4_AT, bytes, 4);
    return address;
}

static bool parse_network(const char *text, Network *network) {
    char address[INET6_ADDRSTRLEN] = "";
    size_t length = strcspn(text, "/");
    if (length >= sizeof address)
        return false;
    memcpy(address, text, length);
    uint8_t bytes[4];
    bool is_ipv4 = inet_pton(AF_INET, address, bytes) == 1;
    *network = is_ipv4 ? ipv4(bytes) : (Network){.bits = ALL_BITS};
    if (!is_ipv4 && inet_pton(AF_INET6, address, network->bytes) != 1)
        return false;
    int before = is_ipv4 ? IPV4_PREFIX_BITS : 0, bits = ALL_BITS - before;
    if (text[length] && !number_parse_int(text + length + 1, 0, bits, &bits))
        return false;
    network->bits = before + bits;
    return true;
}

static bool contains(const Network *network, const Network *address) {
    int whole = network->bits / 8, rest = network->bits % 8;
    if (memcmp(network->bytes, address->bytes, (size_t)whole) != 0)
        return false;
    return rest == 0 || (network->bytes[whole] ^ address->bytes[whole]) >> (8 - rest) == 0;
}

static bool is_among(const char *const *networks, size_t count, const Network *address) {
    Network network;
    for (size_t i = 0; i < count; i++)
        if (parse_network(networks[i], &network) && contains(&network, address))
            return true;
    return false;
}

static bool is_public(Network address) {
    for (size_t i = 0; i < COUNT_OF(WRAPPERS); i++)
        if (is_among(&WRAPPERS[i].network, 1, &address))
            address = ipv4(address.bytes + WRAPPERS[i].ipv4_at);
    return is_among(MAY_BE_PUBLIC, COUNT_OF(MAY_BE_PUBLIC), &address) &&
           !is_among(NOT_PUBLIC, COUNT_OF(NOT_PUBLIC), &address) &&
           !is_among(LOOPBACK, COUNT_OF(LOOPBACK), &address);
}

bool networks_parse(const char *list, Networks *networks, Error *error) {
    char *copy = string_copy(list), *rest;
    for (const char *word = strtok_r(copy, ", ", &rest); word && !error->kind;
         word = strtok_r(NULL, ", ", &rest)) {
        Network network;
        if (networks->count == MAX_NETWORKS)
            error_set(error, ERROR_INPUT, "more than the limit of %d networks", MAX_NETWORKS);
        else if (!parse_network(word, &network))
            error_set(error, ERROR_INPUT, "\"%.100s\" is not a network such as 192.168.1.0/24",
                      word);
        else
            LIST_PUSH(networks, network);
    }
    free(copy);
    return !error->kind;
}

bool networks_contain(const Networks *networks, const char *numeric) {
    Network address;
    if (!parse_network(numeric, &address))
        return false;
    FOR_EACH (const Network, network, networks)
        if (contains(network, &address))
            return true;
    return false;
}

Reach policy_judge(const AddressPolicy *policy, const char *numeric, int port, bool is_own) {
    Network address;
    if (!parse_network(numeric, &address))
        return REACH_NOT_PUBLIC;
    bool is_loopback = is_among(LOOPBACK, COUNT_OF(LOOPBACK), &address);
    if (port == policy->own_port && (is_own || is_loopback))
        return REACH_OWN_PORT;
    if (networks_contain(&policy->allowed, numeric) || is_public(address))
        return REACH_ALLOWED;
    return is_loopback ? REACH_LOOPBACK : REACH_NOT_PUBLIC;
}
