/*
 * The causes of trouble from which a user has a way out. The layers below the front ends say what
 * went wrong, and tag it with one of these. Each front end then adds the way out in its own terms:
 * the command line names a flag or a command, where a web page would name a button.
 */
#pragma once

#include "base/error.h"

enum {
    /* Finding things. */
    CAUSE_NO_DATABASE = FIRST_OWN_CAUSE,
    CAUSE_DATABASE_MOVED, /* the subject is where it is now */
    CAUSE_NO_GAMES_YET,
    CAUSE_NO_TOURNAMENT_YET,
    CAUSE_NO_SUCH_TOURNAMENT,
    CAUSE_NO_SUCH_GAME,
    CAUSE_NO_SUCH_BOT,
    CAUSE_NO_SUCH_RULING,
    CAUSE_TOO_MANY_TO_RATE,
    /* Setting a tournament up. */
    CAUSE_NAME_TAKEN,
    CAUSE_TOO_FEW_BOTS,
    CAUSE_TOO_MANY_GAMES,
    CAUSE_NO_LATECOMERS,
    CAUSE_UNFINISHED, /* the subject is the tournament */
    CAUSE_NOT_A_GATE,
    CAUSE_NOT_A_LEAGUE,
    CAUSE_NOT_A_KNOCKOUT,
    CAUSE_BAD_TOP,
    CAUSE_SEEDED_BY_LOT,
    CAUSE_KEPT_TIMEOUT,
    CAUSE_NO_STUDENTS,
    CAUSE_BENCHMARK_NAME,
    CAUSE_NO_BENCHMARKS,
    CAUSE_BAD_NOTE,
    CAUSE_BAD_MIN_PAIRS,
    CAUSE_BAD_MAX_PAIRS,
    CAUSE_MIN_ABOVE_MAX, /* the subject is the most pairs */
    CAUSE_SHARD_NEEDS_COMMANDS,
    CAUSE_SHARD_NEEDS_OWN_FILE,
    CAUSE_NOT_ENTERED,
    CAUSE_OTHER_ADDRESS,
    CAUSE_STILL_ENTERED,
    CAUSE_RULED, /* a ruling in force forbids it */
    CAUSE_NO_DIRECTORY,
    CAUSE_BAD_CA_FILE,
    /* Playing. */
    CAUSE_UNTRUSTED_CERTIFICATE,
    CAUSE_NO_SOCKETS,
    CAUSE_GRACE,
    CAUSE_HELD, /* the subject is the tournament, and the rest is the round's number */
    CAUSE_ABSENT_VERSION,
    CAUSE_DID_NOT_START,
    CAUSE_BOTH_ABSENT,
    CAUSE_OUTAGE,
    CAUSE_LONG_OUTAGE,
    CAUSE_PORT_TAKEN,
    /* Hosting. */
    CAUSE_HOSTED,   /* only `host` plays it; the subject is the tournament */
    CAUSE_CONFLICT, /* the request is sound, but the state of the event forbids it */
    CAUSE_FULL,     /* a limit has been reached */
    CAUSE_ADDRESS_TAKEN,
    CAUSE_UNKNOWN_HOST,
    CAUSE_OWN_PORT,
    CAUSE_LOOPBACK,
    CAUSE_NOT_ALLOWED,
    /* The web page. */
    CAUSE_NOTHING_TO_SERVE,
    CAUSE_PRIVATE_PAGE,
    CAUSE_CASUAL_GAMES,
    CAUSE_OVERWRITES_DATABASE,
    /* The shipped bots. */
    CAUSE_NO_WEIGHTS,
    CAUSE_NO_SUCH_WEIGHT,
    CAUSE_TUNING_FILE_TAKEN,
    CAUSE_TUNING_DONE,
    CAUSE_BAD_CHECKPOINT,
    CAUSE_STEPS_DONE,
    CAUSE_NO_PARAMETER, /* the subject is one, as an example */
    CAUSE_NOT_SHIPPED,
    CAUSE_FLAWED_GAME,
    CAUSE_COUNT,
};

/* News that is no error. A front end puts its words for the cause between `text` and `rest`. */
typedef struct {
    const char *text;
    Cause cause;
    const char *subject; /* as for an Error; may be NULL */
    const char *rest;    /* may be NULL */
} Notice;

typedef void NoticeHandler(void *context, const Notice *notice);
