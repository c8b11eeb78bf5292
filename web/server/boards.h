/* The live boards of one tournament: which games are on show, and how far each has got. Every
 * watcher sees the same. What happens on them is written as server-sent events. */
#pragma once

#include "db/store.h"
#include "referee/game/bulletin.h"

#include <cJSON.h>

/* A board shows one move a beat. */
#define BEAT MILLISECONDS(200)

enum { MAX_BOARDS = 24, BEATS_ON_RESULT = 15 };

typedef struct Boards Boards;

Boards *boards_new(int64_t tournament);
/* Moves them on by one beat, and adds what has changed. `now` is by the calendar. */
bool boards_advance(Boards *boards, Store *store, Micros now, Text *events, Error *error);
/* Adds all that a new watcher has missed. */
void boards_describe(const Boards *boards, Text *events);
void boards_free(Boards *boards);

/* A game after its first `plies` moves, with the keys that /api/game has for the same things. */
cJSON *board_json(const GameInProgress *game, int plies, char *const names[SEATS]);
