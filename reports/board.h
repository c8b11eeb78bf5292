/* A board with both trails, on the terminal. */
#pragma once

#include "referee/game/record.h"
#include "reports/output.h"

/* A word of up to three letters to show on a square. */
typedef struct {
    Square square;
    const char *word;
} BoardNote;

/* Draws the game after its first `plies` moves. Each visited square shows its king and its ply. */
void board_print(const GameRecord *record, int plies, const BoardNote *notes, int note_count,
                 Output output);
/* Says which mark is whose. */
void board_print_legend(const char *first, const char *second, Output output);
