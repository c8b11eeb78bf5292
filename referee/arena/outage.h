/*
 * Does a loss count? One by silence may have been the network's doing, and one by a lost connection
 * may have come from a signal that is about to reach us too. Everything here is pure: the pool
 * passes in the time and what it has heard, and acts on the answer.
 */
#pragma once

#include "base/names.h"
#include "referee/game/record.h"

enum { NO_HOST = -1 };

/* What one endpoint tells about the network. Times are 0 for never. */
typedef struct {
    int host; /* its machine's number, or NO_HOST if that is this machine */
    Micros answered_at, silent_at, absent_since;
    bool is_needed; /* it has games to play */
    bool is_called; /* set by outage_update(): ping it as soon as it is idle */
} Witness;

/* Empty when zeroed. Release with outage_free(). */
typedef struct {
    Names hosts;
    LIST(Witness *) witnesses;
    Micros judged_at;     /* the first failure that the present roll call is about, or 0 */
    Micros queued_at;     /* the first that must wait for the next roll call, or 0 */
    Micros roll_call_at;  /* when the present one began */
    Micros vouched_until; /* failures up to then came while the network was up */
    Micros paused_at;     /* 0 unless the network is down */
    Micros resumed_at;    /* when the latest outage ended */
    int silent, counted;  /* hosts, as of the latest roll call */
} Outage;

typedef enum { OUTAGE_NO_NEWS, OUTAGE_BEGAN, OUTAGE_ENDED } OutageNews;

/* A game that has ended, as far as it matters here. */
typedef struct {
    Reason reason;
    bool may_be_outage;         /* as outage_suspect() said */
    Micros asked_at, failed_at; /* its last request */
    int times_voided;           /* for earlier outages */
} Loss;

/* What the referee is doing. */
typedef enum { REFEREE_PLAYING, REFEREE_STOPPING, REFEREE_SIGNALLED } RefereeState;

typedef enum {
    LOSS_COUNTS,
    LOSS_VOID,             /* store it as void, and play the game again */
    LOSS_FORGOTTEN,        /* do not store it, as if the game were still in progress */
    LOSS_AWAITS_ROLL_CALL, /* ask again later */
    LOSS_TOO_FRESH,        /* ask again within a second */
} LossFate;

LossFate outage_judge_loss(const Outage *outage, const Loss *loss, RefereeState state, Micros now);

/* Borrows the witness. */
void outage_add_witness(Outage *outage, Witness *witness, const char *host);
/* Does nothing to one that was never added. */
void outage_remove_witness(Outage *outage, const Witness *witness);
/* Call it for the witness whose fault ended a game. True if an outage could explain that fault, in
 * which case a roll call will follow. */
bool outage_suspect(Outage *outage, const Witness *witness, Micros asked_at);
/* Moves any roll call on, and says which witnesses to ping. */
OutageNews outage_update(Outage *outage, Micros now);
/* While a roll call is due or under way, and during an outage. */
bool outage_is_in_doubt(const Outage *outage);
void outage_free(Outage *outage);
