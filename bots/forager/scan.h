/* Scores each square in range by (gain - travel cost) / turns to get there. */
#pragma once

#include "bots/forager/mood.h"

enum { BONUS_STEPS = 4 };

typedef struct {
    uint8_t turns[256]; /* for the side to move to get there */
    double scores[256]; /* -INFINITY for what is not open or not in range */
    Square best;
} Scan;

/* The side to move must have an open square beside it. */
void scan_board(const Kit *kit, const Position *position, const double *traits, Mood mood,
                bool is_sealed_off, Scan *scan);
/* The first step of a shortest way to the best square: of several, the one that scores most. */
Square scan_heading(const Kit *kit, const Position *position, const Scan *scan);
