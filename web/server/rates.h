/* How often one client, or one team, may do each thing that costs the host something. */
#pragma once

#include "base/clock.h"

typedef enum {
    NO_RATE,
    /* For each client. */
    RATE_WRONG_CODES,
    RATE_WRONG_TOKENS,
    RATE_NEW_TEAMS,
    RATE_HAND_GAMES,
    /* For the whole event. */
    RATE_HAND_MOVES,
    /* For each team. */
    RATE_CHANGES,
    RATE_ADDRESSES,
    RATE_TRIALS,
    RATE_CHALLENGES,
    RATE_KINDS,
} Rate;

typedef struct {
    int per_minute; /* a whole minute's may come at once */
    const char *what;
} RateLimit;

extern const RateLimit RATE_LIMITS[RATE_KINDS];

typedef struct Rates Rates;

/* Its size is fixed. Release with free(). */
Rates *rates_new(uint64_t secret);
/* The account of a client, from its address in numbers. A team's account is its number. */
int rates_account(const Rates *rates, const char *client);
/* How long until the account may do one more, or 0 if it may now. */
Micros rates_wait(const Rates *rates, Rate rate, int account, Micros now);
void rates_spend(Rates *rates, Rate rate, int account, Micros now);
