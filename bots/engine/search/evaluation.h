/*
 * The static evaluation: a weighted sum of terms, each of which is the mover's lead in something.
 */
#pragma once

#include "bots/engine/path.h"
#include "bots/weights.h"

typedef enum {
    TERM_TERRITORY, /* squares reached first */
    TERM_TIES,      /* squares reached together, where the mover is half a step ahead */
    TERM_ROOM,      /* two-by-two blocks of territory, of which a corridor has none */
    TERM_MOBILITY,  /* open squares next to the king */
    TERM_CENTRE,    /* nearness to it, which fades as the board fills */
    TERM_CHAMBERS,  /* territory that is not lost in side chambers */
    TERM_SEALED,    /* 1 or -1 for whoever leads once the kings cannot meet */
    TERMS
} Term;

/* By Term. */
extern const Weight EVALUATION_WEIGHTS[TERMS + 1];

typedef struct {
    int of[TERMS];
} Terms;

Terms evaluation_terms(const Position *position, const Kit *kit, Budget *budget);
/* For the side to move. */
int evaluation_weigh(const Terms *terms, const double weights[TERMS]);
