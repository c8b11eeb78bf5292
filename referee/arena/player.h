/*
 * A player is whatever sits in a seat and answers the game's requests. An Endpoint answers over
 * HTTP, and a BuiltinPlayer by calling a function. Another kind, such as a person, is another
 * PlayerType: a LiveGame knows nothing more about its players than this.
 */
#pragma once

#include "referee/game/game.h"

typedef struct {
    enum {
        ANSWER_REPLY,   /* an HTTP reply, which the game will judge */
        ANSWER_READY,   /* yes, to /ping or /start */
        ANSWER_MOVE,    /* a legal move */
        ANSWER_GIVE_UP, /* the game ends here, with no result */
    } kind;
    const Reply *reply;
    Square move;
    Micros waited; /* for the move */
} Answer;

typedef void AnswerHandler(void *context, const Answer *answer);

typedef struct Player Player;

typedef struct {
    /* Puts the game's present request to the player, which has `limit` to answer it. Calls the
     * handler once, now or later, unless the player is told to leave first. */
    void (*ask)(Player *player, const Game *game, Micros limit, AnswerHandler *handler,
                void *context);
    /* These two may be NULL. The game that it leaves need not have reached its end. */
    void (*join)(Player *player);
    void (*leave)(Player *player, const Game *game, Seat seat);
} PlayerType;

/* The first field of each kind of player. */
struct Player {
    const PlayerType *type;
};

/* Moves by a call in this process, which must be quick: it holds up the event loop. */
typedef struct {
    Player player;
    /* False gives up the game. */
    bool (*choose)(void *context, const Game *game, Square *move);
    void *context;
} BuiltinPlayer;

extern const PlayerType BUILTIN_PLAYER;

/* A game in progress: carries each request to a player, and the answer back. */
typedef struct LiveGame {
    Game game;
    Player *players[SEATS];
    Micros limits[SEATS]; /* each seat's time for a reply */
    bool is_playing;
    void (*on_move)(struct LiveGame *live); /* may be NULL */
    void (*on_end)(struct LiveGame *live);  /* finds the outcome in game.action */
} LiveGame;

/* Plays the record, which has been dealt. Set the players, the limits and the callbacks first. */
void live_game_begin(LiveGame *live, GameRecord *record);
/* Ends it with no result, if it is still being played. */
void live_game_cut_short(LiveGame *live);
