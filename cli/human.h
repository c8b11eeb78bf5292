/* A person at the terminal, who is shown the board on standard error and types moves as x|y. */
#pragma once

#include "base/text.h"
#include "referee/arena/hand_game.h"

/* Zero it, and release `line` with text_free(). */
typedef struct {
    int asked_for; /* the ply that was last asked for, from 1 */
    Text line;     /* as far as it has been typed */
} Human;

/* For hand_play_alone(), with a Human as its context. */
void human_attend(void *context, HandGame *game);
