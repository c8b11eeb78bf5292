#include "referee/game/bulletin.h"

#include <string.h>

GameInProgress game_in_progress(const GameRecord *record) {
    GameInProgress game = {record->started_at, record->fixture, record->plies, record->given,
                           record->opening};
    memcpy(game.moves, record->moves, sizeof game.moves);
    return game;
}

void wait_add(Wait *wait, int entrant) {
    if (wait->count < MAX_AWAITED)
        wait->who[wait->count] = entrant;
    wait->count++;
}
