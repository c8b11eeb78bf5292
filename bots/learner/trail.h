/* The learner's own moves in one game, and the backing up of the result through them. */
#pragma once

#include "bots/learner/book.h"
#include "bots/learner/outcome.h"

enum { TRAIL_LIMIT = (MAX_PLIES + 1) / 2 };

typedef struct {
    uint64_t key;
    Square to;
} Step;

/* Empty when zeroed. */
typedef struct {
    Step steps[TRAIL_LIMIT];
    int count;
    Position last; /* after the last step */
} Trail;

void trail_add(Trail *trail, const Position *before, Square to);
/* Returns how many entries it changed, and copies them out. None if the result is unknown. */
int trail_back_up(const Trail *trail, Book *book, Entry changed[TRAIL_LIMIT]);
