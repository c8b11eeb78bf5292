/* Stored games. */
#pragma once

#include "db/store.h"
#include "referee/formats/tournament.h"

/* Stores all of them, giving each its id, or none. */
bool games_save(Store *store, const Tournament *tournament, GameRecord *const *records, int count,
                Error *error);

bool games_find_tournament(Store *store, int64_t id, int64_t *tournament, Error *error);

/* The id of the game that counts for that fixture, if it began at that time; or else 0. */
int64_t games_find_played(Store *store, const Tournament *tournament, Fixture fixture,
                          Micros started_at);

/* A game with the tournament it belongs to. Release with stored_game_free(). */
typedef struct {
    GameRecord record;
    Tournament tournament;
    char *void_note; /* why it is void */
} StoredGame;

bool games_load(Store *store, int64_t id, StoredGame *game, Error *error);
/* The same into one that is zeroed or holds a game, whose tournament is kept if it is the same. */
bool games_load_another(Store *store, int64_t id, StoredGame *game, Error *error);
/* Adds the logs and the moves' info, which loading leaves out: they are large, and private. */
bool games_load_notes(Store *store, GameRecord *record, Error *error);
void stored_game_free(StoredGame *game);

/* For the other files of db/. False, with the record to be freed, if it is missing or malformed. */
bool games_read(Store *store, int64_t id, GameRecord *record, int64_t *tournament);
void games_insert(Store *store, const Tournament *tournament, GameRecord *record);
