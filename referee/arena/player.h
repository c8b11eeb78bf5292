/* An entrant as the arena sees it: its endpoints. */
#pragma once

#include "referee/arena/endpoint.h"

typedef struct {
    char *address_text; /* as the entrant had it; NULL if it has withdrawn */
    Address address;
    BotTraits traits;
    LIST(Endpoint *) endpoints;
} Player;

/* On failure it has no endpoints, and the venue's error is set. */
Player *player_open(Venue *venue, const Entrant *entrant, int instances);
/* False once the entrant has moved, withdrawn or come back. */
bool player_suits(const Player *player, const Entrant *entrant);
void player_tend(Player *player);
/* NULL if none is free. */
Endpoint *player_free_endpoint(const Player *player);
bool player_is_absent(const Player *player);
/* Have all its processes answered /ping at least once? */
bool player_has_started(const Player *player);
void player_close(Player *player);
