/*
 * Each account is a leaky bucket, kept as one number: the time at which it will be empty again.
 * Clients are hashed to accounts, so that memory is bounded however many there are. Two that
 * collide share a limit, and since the hash is secret, nobody can choose whom to share with.
 */
#include "web/server/rates.h"

#include "base/hash.h"
#include "base/memory.h"
#include "referee/formats/tournament.h"

#include <arpa/inet.h>
#include <assert.h>

#define MINUTE SECONDS(60)

enum { ACCOUNTS = 1 << 14, IPV6_NETWORK_BYTES = 8 };

static_assert((int)MAX_ENTRANTS <= (int)ACCOUNTS, "every team has an account of its own");

/* A room of 200 teams may be one client, and a script may act for them all. */
const RateLimit RATE_LIMITS[RATE_KINDS] = {
    [RATE_WRONG_CODES] = {200, "wrong join codes from one address"},
    [RATE_WRONG_TOKENS] = {600, "wrong tokens from one address"},
    [RATE_NEW_TEAMS] = {600, "tries at a new team from one address"},
    [RATE_HAND_GAMES] = {300, "new games by hand from one address"},
    [RATE_HAND_MOVES] = {6000, "moves by hand in the whole event"},
    [RATE_CHANGES] = {1200, "changes by one team"},
    [RATE_ADDRESSES] = {60, "new addresses by one team"},
    [RATE_TRIALS] = {120, "checks and practice games by one team"},
    [RATE_CHALLENGES] = {3000, "challenges by one team"},
};

struct Rates {
    uint64_t secret;
    Micros empty_at[RATE_KINDS][ACCOUNTS];
};

Rates *rates_new(uint64_t secret) {
    Rates *rates = NEW(Rates);
    rates->secret = secret;
    return rates;
}

/* One IPv6 machine can use any address in its /64, so that counts as one client. */
int rates_account(const Rates *rates, const char *client) {
    struct in6_addr address;
    if (inet_pton(AF_INET6, client, &address) != 1 || IN6_IS_ADDR_V4MAPPED(&address))
        return (int)(hash_string(rates->secret, client) % ACCOUNTS);
    uint64_t hash = rates->secret;
    for (int i = 0; i < IPV6_NETWORK_BYTES; i++)
        hash = hash_number(hash, address.s6_addr[i]);
    return (int)(hash % ACCOUNTS);
}

static Micros empty_after_one_more(const Rates *rates, Rate rate, int account, Micros now) {
    assert(rate != NO_RATE && account >= 0 && account < ACCOUNTS);
    return GREATER(rates->empty_at[rate][account], now) + MINUTE / RATE_LIMITS[rate].per_minute;
}

Micros rates_wait(const Rates *rates, Rate rate, int account, Micros now) {
    Micros wait = empty_after_one_more(rates, rate, account, now) - now - MINUTE;
    return GREATER(wait, 0);
}

void rates_spend(Rates *rates, Rate rate, int account, Micros now) {
    rates->empty_at[rate][account] = empty_after_one_more(rates, rate, account, now);
}
