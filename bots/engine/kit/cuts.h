/* Articulation points: the squares that a king cannot pass without splitting its area. */
#pragma once

#include "referee/rules/position.h"

typedef struct {
    Bitboard points; /* open squares that cut some others off from the king */
    int point_count;
    int reachable;
    /* The most squares along one chain of chambers. No path has more: a cut is passed once. */
    int fillable;
} Cuts;

/* Of the open squares that a king on `from` can reach. */
Cuts cuts_find(const Bitboard *open, Square from);
