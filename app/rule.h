/* An organizer's rulings: changes to a tournament, whether or not a referee is running it. */
#pragma once

#include "app/enter.h"
#include "base/token.h"
#include "db/actions.h"

enum {
    NOTE_LIMIT_CHARACTERS = 2000,
    MOST_GRADING_PAIRS = 1000,
    MOST_POINTS_RULED = 1000000 /* to one entrant, in all */
};

typedef enum {
    RULING_ADD,         /* enters `entries` */
    RULING_WITHDRAW,    /* takes `bots` out */
    RULING_SET_ADDRESS, /* moves the one bot to `address`, as `version` */
    RULING_VOID, /* strikes out `games`; or, if there are none, the one bot's losses by `reason` */
    RULING_START_ROUND, /* of a knockout, if `round` is the one that is held */
    /* The next four can be undone. */
    RULING_DISQUALIFY, /* the one bot */
    RULING_POINTS,     /* gives the one bot `points`, which are negative to take them away */
    RULING_RENAME,     /* the one bot, to `new_name` */
    RULING_HIDE,       /* the tournament */
    RULING_UNDO,       /* reverses the action whose id is `undone` */
    /* The rest are for a hosted event. */
    RULING_OPEN,  /* registration */
    RULING_CLOSE, /* registration */
    RULING_PAUSE, /* so that no new match begins */
    RULING_RESUME,
    RULING_FREEZE, /* a league's versions */
    RULING_UNFREEZE,
    RULING_NEW_LINK, /* for the one bot's team; gives `token` */
    RULING_FINAL,    /* closes the ladder, whose `top` then play a knockout */
    RULING_GRADE,    /* closes it, and has every team play `pairs` against each of `bots` */
    RULING_KINDS,
} RulingKind;

/* Everything is borrowed. */
typedef struct {
    RulingKind kind;
    const char *tournament; /* NULL for that of the first game, or else the latest */
    const char *note;       /* may be NULL */
    const char *const *bots;
    int bot_count;
    Entries entries;
    Address address;
    GameIds games;
    Reason reason;
    const char *version;  /* may be NULL, or follow an @ in the bot's name */
    const char *new_name; /* NULL for "Team N" */
    int points;
    int64_t undone;
    int top, pairs, round;
    bool third_place;  /* the final has a match for it */
    bool holds_rounds; /* of the final */
    int64_t within;    /* unless 0, a hosted event: the default, and with its final all that may be
                          changed, other than by hiding */
} Ruling;

/* Release with ruling_outcome_free(). */
typedef struct {
    char *tournament;
    Strings done;       /* a sentence for each change */
    int64_t reversible; /* the id by which it can be undone, or 0 */
    bool is_running;    /* a referee has the tournament, and will take the ruling up */
    bool is_unfinished;
    Token token;
} RulingOutcome;

/* Makes the whole ruling, or none of it. */
bool rule(Store *store, const Ruling *ruling, RulingOutcome *outcome, Error *error);
void ruling_outcome_free(RulingOutcome *outcome);
