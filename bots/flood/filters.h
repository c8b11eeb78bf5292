/* The tests that flood puts its moves to. Each keeps those that it scores highest. */
#pragma once

#include "bots/engine/kit/kit.h"

typedef struct {
    bool (*applies)(const Kit *kit, const Position *position); /* NULL for always */
    int (*score)(const Kit *kit, const Position *position, Square to);
} Filter;

extern const Filter FILTER_SAFE;         /* not next to the other king */
extern const Filter FILTER_LARGEST_AREA; /* where moves lead into separate ones */
extern const Filter FILTER_FILL;         /* once the kings cannot meet */
extern const Filter FILTER_CUT_OFF;      /* seals the other king into the smaller share */
extern const Filter FILTER_CENTRE;       /* early in the game */
extern const Filter FILTER_TERRITORY;    /* squares reached first, ties counting half */
extern const Filter FILTER_RAYS;         /* sees the most, and lets the other king see the least */

/* The moves that tie for best, in their order; all of them if the filter does not apply. */
Moves filter_apply(const Filter *filter, const Kit *kit, const Position *position, Moves moves);
