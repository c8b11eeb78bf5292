/*
 * Where a stranger's URL may lead. Without this, anyone who can give us an address could make us
 * send requests to services that only this machine can reach.
 */
#pragma once

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

enum { MAX_NETWORKS = 256 };

/* An IPv4 network is kept in its IPv6 form, ::ffff:a.b.c.d. */
typedef struct {
    uint8_t bytes[16];
    int bits;
} Network;

/* Release with free(items). */
typedef LIST(Network) Networks;

/* Adds those of a list such as "192.168.1.0/24, fd00::/8, 10.0.0.7". */
bool networks_parse(const char *list, Networks *networks, Error *error);
/* `numeric` is an IPv4 or IPv6 address. */
bool networks_contain(const Networks *networks, const char *numeric);

typedef struct {
    Networks allowed; /* besides the public addresses */
    int own_port;     /* which is never allowed on this machine; 0 for none */
} AddressPolicy;

typedef enum { REACH_ALLOWED, REACH_LOOPBACK, REACH_NOT_PUBLIC, REACH_OWN_PORT } Reach;

/* Pure. `is_own` says that the address is that of one of this machine's interfaces. */
Reach policy_judge(const AddressPolicy *policy, const char *numeric, int port, bool is_own);
