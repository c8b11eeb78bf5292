/* What a hosted event knows of each team's bot just now, and does not store. */
#pragma once

#include "referee/arena/ladder_runner.h"

#include <pthread.h>

/* Why a bot does not answer. */
typedef enum {
    TROUBLE_NONE,
    TROUBLE_NO_ADDRESS,
    TROUBLE_NOT_ASKED_YET,
    TROUBLE_NOT_ALLOWED, /* its name now leads to a network that is not allowed */
    TROUBLE_UNKNOWN_HOST,
    TROUBLE_CLOSED, /* the machine is there, and refuses connections to that port */
    TROUBLE_SILENT, /* nothing answers, as behind a firewall */
    TROUBLE_CERTIFICATE,
    TROUBLE_NO_RELAY,       /* its relay is not connected */
    TROUBLE_RELAYED_CLOSED, /* its relay is, and finds the port closed */
    TROUBLE_RELAYED_SILENT, /* the bot is stuck, or its relay's machine has vanished */
    TROUBLE_BAD_REPLY,      /* something listens, but gives no good answer to /ping */
} Trouble;

/* In place of the id of a trial that is not stored until it ends. */
enum { UNSTORED_TRIAL = -1 };

typedef struct {
    Trouble trouble;
    char detail[200]; /* the referee's sentence about it; it names no address */
    int64_t trial;    /* the check or practice game that is under way, or 0 */
} Presence;

/* The event loop writes it, and any thread may read it. Release with presences_free(). */
typedef struct {
    pthread_mutex_t mutex;
    Presence of_team[MAX_ENTRANTS];
    int trials; /* under way */
} Presences;

void presences_init(Presences *presences);
void presences_update(Presences *presences, const LadderRunner *runner);
/* 0 when it has ended. */
void presences_set_trial(Presences *presences, int team, int64_t trial);
Presence presences_get(Presences *presences, int team);
void presences_free(Presences *presences);
