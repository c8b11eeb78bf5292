/* Connections to a server that we cannot reach, through a relay beside it that has dialled in. */
#pragma once

#include "base/clock.h"
#include "base/token.h"

#include <uv.h>

enum { TUNNEL_DESCRIPTORS = 2 /* beside the one that tunnel_socket() gives */ };

typedef struct Tunnel Tunnel;

/* A socket on which a relay has dialled in. */
typedef struct {
    int socket;
    TokenHash relay; /* the same for every link of one run of a relay */
    bool is_first;   /* of that run, so it may take over from another relay */
} TunnelLink;

Tunnel *tunnel_open(uv_loop_t *loop);
/* Takes over the socket. */
void tunnel_attach(Tunnel *tunnel, const TunnelLink *link);
/* Lets a newer relay take over, if one is waiting. Call it when the server holds no game. */
void tunnel_hand_over(Tunnel *tunnel);
/* It has no link, but has not been without one for long, so a connection should wait. */
bool tunnel_is_awaited(Tunnel *tunnel, Micros now);
/* Ends the present connection, and gives a socket for the next, or else -1 and errno. The caller
 * connects it to `address`, calls tunnel_accept(), and in the end closes it. */
int tunnel_socket(Tunnel *tunnel, struct sockaddr *address, socklen_t *length);
/* Leads that socket to the server, unless this has been done. False if no descriptor is free. */
bool tunnel_accept(Tunnel *tunnel);
/* The latest connection ended because the relay could not connect to the server. */
bool tunnel_was_refused(const Tunnel *tunnel);
/* Passes on all that has arrived, without waiting for the event loop. */
void tunnel_catch_up(Tunnel *tunnel);
/* The socket on which replies really arrive, or -1. */
int tunnel_link_socket(const Tunnel *tunnel);
void tunnel_close(Tunnel *tunnel);
