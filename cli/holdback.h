/*
 * A scheduler, a shutdown or `docker compose down` stops the bots and the referee together, and may
 * reach a bot first. So a lost connection counts against it only once we have outlived it a little.
 */
#pragma once

#include "db/writer.h"

typedef struct {
    GameRecord *record;
    Micros doubted_until; /* 0 if it only waits its turn, so that games are stored in order */
} HeldGame;

/* Empty when zeroed. It borrows the records. */
typedef LIST(HeldGame) Holdback;

/* Hands the game to the writer, now or later. */
void holdback_save(Holdback *held, Writer *writer, GameRecord *record, Micros now);
void holdback_release_due(Holdback *held, Writer *writer, Micros now);
/* Releases the rest, unless the writer has ended and is NULL. After a signal, games in doubt are
 * dropped like those in progress, to be played again. */
void holdback_end(Holdback *held, Writer *writer, bool was_signalled);
