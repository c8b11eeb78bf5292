/*
 * The tunnels to bots that play through a relay. Each is known by its key, which the team's entrant
 * holds as its `server`, and lasts while an endpoint uses it. So a relay loses its link when its
 * team takes a URL, is withdrawn or gets a new key, but only once any game in progress is over.
 */
#pragma once

#include "base/http/tunnel.h"

typedef struct Relays Relays;

Relays *relays_new(void);
/* From any thread. Takes over the link's socket. */
void relays_offer(Relays *relays, const char *key, const TunnelLink *link);
/* Every tunnel must have been left. */
void relays_free(Relays *relays);

/* The rest are for the event loop. */

/* Gives each link that has been offered to its tunnel, or closes it if there is none. */
void relays_tend(Relays *relays);
Tunnel *relays_join(Relays *relays, uv_loop_t *loop, const char *key);
void relays_leave(Relays *relays, const char *key);
