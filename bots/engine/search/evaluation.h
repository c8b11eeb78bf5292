/* A guess at how a position stands: a weighted sum of the ways in which the mover leads. */
#pragma once

#include "bots/engine/kit/kit.h"
#include "bots/engine/search/effort.h"
#include "bots/weights.h"

/* Proven. No guess comes near either. */
enum { VALUE_WON = 1 << 24, VALUE_LOST = -VALUE_WON };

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

Terms evaluation_terms(const Position *position, const Kit *kit, Effort *effort);
/* For the side to move. */
int evaluation_weigh(const Terms *terms, const double weights[TERMS]);
