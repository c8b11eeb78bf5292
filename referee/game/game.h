/*
 * One game as a state machine: answers go in, and requests and a verdict come out. It pings both
 * seats, sends both /start, and then asks for moves in turn. It does no input or output.
 */
#pragma once

#include "referee/game/record.h"

typedef enum {
    GAME_ASK,       /* send `request` to `seat`, and pass its reply to game_step() */
    GAME_OVER,      /* the record is complete */
    GAME_NO_SHOW,   /* `seat` failed /ping, so there was no game; the record's detail says how */
    GAME_ABANDONED, /* through our own fault; play it again */
    GAME_CUT_SHORT, /* on purpose, with no result */
} GameState;

typedef struct {
    GameState state;
    Seat seat;
    Request request;
} GameAction;

typedef struct {
    GameRecord *record;
    Position position;
    GameAction action;     /* the latest one returned */
    bool keepalive[SEATS]; /* as each bot's /ping asked */
} Game;

/* Borrows the record, whose opening, given moves and seeds are set, and fills in the rest. */
GameAction game_begin(Game *game, GameRecord *record);
GameAction game_step(Game *game, const Reply *reply);
/* For a player that does not speak HTTP: yes to /ping or /start, and a legal move. */
GameAction game_accept(Game *game);
GameAction game_move(Game *game, Square move, Micros waited);
GameAction game_cut_short(Game *game);
