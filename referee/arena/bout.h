/* A game being played: carries its requests to two endpoints, and their replies back. */
#pragma once

#include "referee/arena/endpoint.h"

typedef struct Bout {
    GameRecord record; /* first, so that a record that comes back leads to its bout */
    Game game;
    Endpoint *endpoints[SEATS];
    bool is_playing;
    /* Moves for a seat that has no endpoint. False ends the bout there, with no result. */
    bool (*stand_in)(struct Bout *bout, Square *move);
    void (*on_end)(struct Bout *bout, void *context);
    void *context;
    int place; /* the owner's */
} Bout;

/* Plays the bout, whose record has been dealt. on_end finds the outcome in game.action. */
void bout_begin(Bout *bout, Endpoint *first, Endpoint *second);
/* Lets the endpoints go without a result, and without a call to on_end. */
void bout_abort(Bout *bout);
