/* The arena's state, shared by the files that make it up and by no others. */
#pragma once

#include "referee/arena/arena.h"
#include "referee/arena/bout.h"
#include "referee/arena/outage.h"
#include "referee/arena/player.h"

/* Finished games that may wait for the database before we stop starting more. */
enum { MAX_UNSTORED = 4096 };

struct Arena {
    Venue venue; /* first, so that a Venue pointer is an Arena pointer */
    ArenaHooks hooks;
    Schedule *schedule;
    LIST(Player *) players; /* by entrant number */
    LIST(Bout *) bouts;     /* being played, or being stored */
    bool *ready;            /* scratch, by entrant number */
    int playing, thinking;  /* games, and those with a started bot that thinks */
    int max_playing;
    bool all_started, stopped;
    bool schedule_is_fresh; /* no result has come since it was made */
    bool replanning;
    Micros grace_ends_at; /* 0 unless only absent bots' games are left */
    Outage outage;
};

/* A new bout for a fixture taken from the schedule. */
Bout *arena_add_bout(Arena *arena, Fixture fixture);
/* Hands over a bout that has its result. */
void arena_store(Arena *arena, Bout *bout);
/* Awards withdrawn entrants' games to their opponents. */
void forfeit_withdrawn(Arena *arena);
/* When nothing is left but absent bots' games: waits out the grace, and then awards them. */
void forfeit_absent(Arena *arena);
