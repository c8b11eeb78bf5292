/*
 * Telling a bot's crash from the network going down. A game that ends in silence from another
 * machine is held back while the other machines are heard from; if most are silent too, play
 * pauses.
 */
#pragma once

#include "base/names.h"
#include "referee/arena/bout.h"

typedef struct Arena Arena;

/* Failures that one roll call will judge. */
typedef struct {
    Micros first_at; /* 0 if there are none */
    LIST(Bout *) games;
} Suspects;

/* Empty when zeroed. Release with outage_free(). */
typedef struct {
    Names hosts;
    bool has_strangers; /* endpoints that have never been pinged */
    Suspects judged, queued;
    Micros roll_call_at;
    Micros paused_at, resumed_at;
} Outage;

/* Call it when the players have changed. */
void outage_survey(Arena *arena);
/* Sees each bout that ends. True if it takes the game over, to be stored once it is judged. */
bool outage_suspect(Arena *arena, Bout *bout);
/* Call it on every advance. True while nothing may be started or forfeited. */
bool outage_watch(Arena *arena);
bool outage_is_in_doubt(const Outage *outage);
void outage_free(Outage *outage);
