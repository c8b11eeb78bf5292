/* The desk of a hosted event, where teams and the organizer hand in what they ask for. */
#pragma once

#include "app/lobby.h"
#include "app/rule.h"
#include "app/session.h"
#include "db/teams.h"

enum { MAX_QUEUED_CHALLENGES = 1000 /* made by one team */ };

typedef enum {
    HOST_JOIN,        /* a new team called `name`; gives `token` */
    HOST_CHANGE_TEAM, /* any of `url`, `version` and `available`; a new URL is pinged before the
                         answer */
    HOST_CHALLENGE,   /* to the team called `name`; gives `id` */
    HOST_CHECK,       /* starts an exam of the team's bot; gives the trial's `id` */
    HOST_PRACTISE,    /* starts a game against the shipped strategy `name`; likewise */
    HOST_RULE,        /* the organizer's `ruling`; gives `outcome` */
    /* Playing by hand. Each gives `view`, and the last three are about the game with that `key`. */
    HOST_HAND_BEGIN, /* against the team's bot, or for NOBODY the strategy `name`; gives `token` */
    HOST_HAND_LOOK,
    HOST_HAND_MOVE,
    HOST_HAND_LEAVE,
    HOST_REQUEST_KINDS,
} HostRequestKind;

/*
 * The front end has checked who is asking. It keeps the request, and all that it points to, until
 * `done` is called, which may be on any thread. A refusal is an ERROR_INPUT. Its cause is
 * CAUSE_CONFLICT if the request is sound but the state of the event forbids it, and CAUSE_FULL if a
 * limit has been reached.
 */
typedef struct HostRequest {
    HostRequestKind kind;
    int team; /* the entrant that asks, or NOBODY */
    const char *name;
    const Url *url;         /* may be NULL */
    bool is_relayed;        /* the URL leads from the team's relay, and is not pinged */
    const char *version;    /* NULL leaves it, and "" clears it */
    Availability available; /* or AVAILABLE_AS_BEFORE */
    Seat seat;              /* the team's in practice, or the person's */
    int size;               /* of the board; 0 for the event's smallest */
    int patience_ms;        /* as in LobbyTerms */
    const char *key;
    Point move;
    const Ruling *ruling; /* its tournament is the event, or its final, or NULL for the event or
                             that of the games */
    void (*done)(struct HostRequest *request);
    /* The answer. The front end releases `error`, `outcome` and `view`. */
    Error error;
    int64_t id;
    Token token;
    RulingOutcome outcome;
    LobbyView view;
} HostRequest;

typedef struct Desk Desk;

/* It borrows all three. Requests are kept from now on, and dealt with once it is advanced. */
Desk *desk_new(Session *session, const Tournament *event, Presences *presences);
/* From any thread. */
void desk_submit(Desk *desk, HostRequest *request);
/* On the event loop, on every tick. True while a request has yet to be answered, or a game by
 * hand has yet to end. */
bool desk_advance(Desk *desk, LadderRunner *runner);
/* Refuses the requests that have not been begun, and all later ones. */
void desk_shut(Desk *desk);
void desk_free(Desk *desk);
