/* A board with both trails, drawn in text. */
#pragma once

#include "referee/formats/tournament.h"
#include "reports/output.h"

/* A word of up to three letters to show on a square. */
typedef struct {
    Square square;
    const char *word;
} BoardNote;

/* Draws the game after its first `plies` moves. Each visited square shows its king and its ply. */
void board_print(const GameRecord *record, int plies, const BoardNote *notes, int note_count,
                 Output output);
/* Says which mark is whose, after an empty line. */
void board_print_legend(const Tournament *tournament, const GameRecord *record, Output output);

static inline const Entrant *entrant_in_seat(const Tournament *tournament, const GameRecord *record,
                                             Seat seat) {
    return &tournament->entrants.items[record->fixture.players[seat]];
}
