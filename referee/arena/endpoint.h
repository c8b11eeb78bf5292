/*
 * An endpoint is one HTTP server that can hold one game. This file has what all endpoints do: play
 * a game, be pinged between games, and finish a late request before the next game. Getting one
 * ready to play is the business of its type: remote.c for a URL, started.c for a process of ours.
 */
#pragma once

#include "base/http/channel.h"
#include "referee/arena/outage.h"
#include "referee/arena/player.h"
#include "referee/arena/runtime.h"

typedef enum {
    ENDPOINT_PREPARING, /* being looked up, started or warmed up */
    ENDPOINT_READY,
    ENDPOINT_ABSENT, /* failed /ping, and is asked again now and then */
} EndpointStatus;

typedef enum {
    ENDPOINT_IDLE,
    ENDPOINT_PINGING,
    ENDPOINT_PLAYING,
    ENDPOINT_DRAINING, /* still working on a request of a game that is over */
} EndpointActivity;

/* How an endpoint came out of a game. */
typedef enum {
    LEFT_IN_ORDER,
    LEFT_NO_SHOW, /* it failed the game's /ping */
    LEFT_CRASHED, /* it lost as unreachable */
    LEFT_STUCK,   /* it never finished a late request */
} Leaving;

typedef struct Endpoint Endpoint;

typedef struct {
    /* Does whatever is due. Called on every advance. */
    void (*tend)(Endpoint *endpoint);
    /* The answer to endpoint_ping(). `fault` says what was wrong with it, or is NULL. */
    void (*pinged)(Endpoint *endpoint, const Reply *reply, const char *fault);
    /* `game` is NULL if the endpoint had a late request to finish first. */
    void (*left)(Endpoint *endpoint, Leaving how, const Game *game);
    void (*close)(Endpoint *endpoint);
    Micros least_patience; /* with a late request, which otherwise has one more time limit */
    /* As a game ends. Sets `log_state` if there will be a log. May be NULL. */
    void (*ask_for_log)(Endpoint *endpoint, bool has_crashed);
} EndpointType;

/* The first field of each type of endpoint. */
struct Endpoint {
    Player player;
    const EndpointType *type;
    Runtime *runtime;
    const char *name; /* the bot's; borrowed */
    Micros limit;     /* for a ping between games */
    Micros margin;    /* likewise */
    Channel *channel;
    Claim *claim; /* NULL unless other endpoints could lead to the same server */
    EndpointStatus status;
    EndpointActivity activity;
    bool has_started;       /* has ever got past starting, or being looked up */
    Error error;            /* why it never will be ready */
    char *start_fault;      /* if that is the bot's own doing: the same in short, without its log */
    bool is_excused;        /* the error has been told, and play goes on without it */
    Witness witness;        /* when it last answered, and last did not */
    Micros pinged_at;       /* when the latest ping between games was sent */
    Micros last_chance_at;  /* the same, of the latest that has ended through no fault of ours */
    Micros limit_in_game;   /* of the latest request in a game */
    AnswerHandler *handler; /* of that request */
    void *context;
    /* Of the last game. Until that has been taken, the endpoint begins no other. */
    enum { LOG_NONE, LOG_AWAITED, LOG_READY } log_state;
    GameLog log;
};

/* For the types, which then set the channel. */
Endpoint endpoint_new(const EndpointType *type, Runtime *runtime, const char *name, Micros limit);
void endpoint_set_status(Endpoint *endpoint, EndpointStatus status);
/* Drops any request that is not a game's, and any kept connection. */
void endpoint_hang_up(Endpoint *endpoint);

/* Neither it nor any other endpoint is using its server. */
bool endpoint_is_idle(const Endpoint *endpoint);
/* Idle, and ready for a game. */
bool endpoint_is_free(const Endpoint *endpoint);
/* Only an idle one may be pinged, since a ping makes some bots forget their game. */
void endpoint_ping(Endpoint *endpoint);
/* NULL if the player is no endpoint. */
Endpoint *endpoint_of(Player *player);
/* Hands over the last game's log, which is empty if it is still awaited. */
void endpoint_take_log(Endpoint *endpoint, GameLog *log);
void endpoint_close(Endpoint *endpoint);
