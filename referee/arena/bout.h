/* A game being played: carries its requests to two endpoints, and their replies back. */
#pragma once

#include "referee/arena/endpoint.h"

typedef struct Bout {
    GameRecord record; /* first, so that a record that comes back leads to its bout */
    Game game;
    Endpoint *endpoints[SEATS]; /* NULL once they are let go */
    void (*on_end)(struct Bout *bout, void *context);
    void *context;
    int place; /* the owner's */
} Bout;

/* Plays the bout, whose record has been dealt. on_end finds the outcome in game.action. */
void bout_begin(Bout *bout, Endpoint *first, Endpoint *second);
bool bout_is_playing(const Bout *bout);
/* Lets the endpoints go without a result, and without a call to on_end. */
void bout_abort(Bout *bout);
