/*
 * Plays a schedule: many games at once on one event loop, each endpoint in one game at a time.
 * A result counts only when it comes back stored, so the arena never runs ahead of the database.
 */
#pragma once

#include "referee/arena/venue.h"
#include "referee/formats/schedule.h"

typedef struct Arena Arena;

/* Each is called with the venue options' context. */
typedef struct {
    /* A game has ended. Store it, and then hand the same pointer to arena_confirm(). */
    void (*store)(void *context, GameRecord *record);
    /* Make a new schedule from what is stored, and hand it to arena_follow(). */
    void (*replan)(void *context);
    /* Nothing more can be played. `error` is empty if that is because all is done. */
    void (*end)(void *context, const Error *error);
} ArenaHooks;

/* Takes the schedule over. */
Arena *arena_open(const VenueOptions *options, const ArenaHooks *hooks, Schedule *schedule);
const Schedule *arena_schedule(const Arena *arena);
/* The clock for deadlines, which stands still in a stall. Not after arena_stop(). */
Micros arena_now(const Arena *arena);
/* Has every bot that we start answered /ping? */
bool arena_has_started(const Arena *arena);
/* Frees the record. */
void arena_confirm(Arena *arena, GameRecord *record);
/* Takes over a schedule that holds every game confirmed so far, and no other. */
void arena_follow(Arena *arena, Schedule *schedule);
/* Drops the games in progress and stops the bots. Games already handed out may still be confirmed.
 */
void arena_stop(Arena *arena);
/* After arena_stop(), once the loop has ended. */
void arena_free(Arena *arena);
