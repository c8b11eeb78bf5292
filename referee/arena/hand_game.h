/* The source of one game in which a person takes a seat, or both seats. The person has no clock. */
#pragma once

#include "referee/arena/pool.h"

/* The name and the address of an entrant who is a person. */
#define PERSON "human"

Entrant entrant_person(void);
bool entrant_is_person(const Entrant *entrant);

typedef enum {
    HAND_WAITING, /* for the bot to start, or to come free */
    HAND_BOTS_TURN,
    HAND_PERSONS_TURN,
    HAND_OVER,       /* the record is complete */
    HAND_CALLED_OFF, /* with no result; `error` says why */
} HandStage;

/* Its owner looks at the stage from time to time, since there are no hooks. */
typedef struct {
    Source source; /* first, so that a Source pointer is a HandGame pointer */
    HandStage stage;
    GameRecord record;
    Error error;
    /* Its own: */
    Pool *pool;
    const Tournament *tournament;
    PooledBot *bot; /* NULL between two people */
    Micros opened_at;
    Player person;
    AnswerHandler *handler; /* of the request that the person has to answer */
    void *context;
} HandGame;

/* Borrows the tournament, whose two entrants are by seat. Unless it `shares_bot`, the bot is
 * started for this game alone, so that nobody else has to wait for the person. */
void hand_game_open(HandGame *game, Pool *pool, const Tournament *tournament, bool shares_bot);
/* Refuses a move that is illegal or out of turn, and then nothing has changed. */
bool hand_game_move(HandGame *game, Point to, Error *error);
/* Does nothing if it has ended. */
void hand_game_call_off(HandGame *game, const char *why);
/* Does another source have games for its bot? */
bool hand_game_is_in_the_way(const HandGame *game);
/* Lets the bot go. The game must have ended, and its record and its error stay. */
void hand_game_close(HandGame *game);
