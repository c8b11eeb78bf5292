/* One server that can hold one game: a URL, or a process that we start. */
#pragma once

#include "base/http/channel.h"
#include "referee/arena/process.h"
#include "referee/arena/venue.h"
#include "referee/game/game.h"

typedef enum {
    ENDPOINT_IDLE,
    ENDPOINT_PLAYING,
    ENDPOINT_DRAINING, /* still working on a request of a game that is over */
    /* Only for URLs: */
    ENDPOINT_ABSENT,  /* failed /ping, and is asked again now and then */
    ENDPOINT_WARMING, /* has just begun to answer */
                      /* Only for processes: */
    ENDPOINT_DOWN,
    ENDPOINT_STARTING,
    ENDPOINT_STOPPING,
} EndpointState;

typedef struct {
    Venue *venue;
    EndpointState state;
    char *name;             /* the bot's */
    const Address *address; /* borrowed */
    Channel *channel;
    bool pinging;
    Micros state_since, next_ping_at;
    Micros pinged_at;      /* when the latest ping outside a game was sent */
    Micros last_chance_at; /* the same, for the latest that has ended through no fault of ours */
    Micros answered_at, silent_at; /* the last time it did, and did not, respond; 0 for never */
    char *absence;                 /* why it is absent */
    Evidence absence_evidence;
    bool was_reported;
    /* Only for URLs: */
    char *identity;
    char *host;   /* NULL if it is on this machine */
    bool is_cold; /* so its next answer is followed by the warm-up */
    /* Only for processes: */
    Process *process;
    char *log_path;
    int port;
    int no_shows; /* in a row */
    bool try_ipv6, has_started;
} Endpoint;

/* `instance` picks one of the address's URLs, or numbers the process. */
Endpoint *endpoint_open(Venue *venue, const char *name, const Address *address, int instance);
/* Does whatever is due: starting, restarting, pinging an absent one. Call it on every advance. */
void endpoint_tend(Endpoint *endpoint);
bool endpoint_is_free(const Endpoint *endpoint);
bool endpoint_is_remote(const Endpoint *endpoint);
/* Pings a free one, which leaves it idle or absent. */
void endpoint_ping(Endpoint *endpoint);
/* For an absent one: has it failed a ping that was sent at the deadline or later? Sends that ping.
 */
bool endpoint_has_missed(Endpoint *endpoint, Micros deadline);

void endpoint_enter_game(Endpoint *endpoint);
void endpoint_note_reply(Endpoint *endpoint, const Reply *reply);
/* Puts it in order for its next game, given how this one went. It need not have ended. */
void endpoint_leave_game(Endpoint *endpoint, const Game *game, Seat seat);
void endpoint_close(Endpoint *endpoint);
