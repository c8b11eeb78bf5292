/* Lists of openings: the official corners, seeded random ones, or a file's. */
#pragma once

#include "base/error.h"
#include "base/memory.h"
#include "referee/rules/lines.h"

/* Bit n is set for size n. */
typedef unsigned SizeSet;

enum { ALL_SIZES = (2 << MAX_SIZE) - (1 << MIN_SIZE), OPENINGS_FILE_LIMIT_MIB = 16 };

/*
 * Empty when zeroed. Release with openings_free(). An opening from a file may be followed by given
 * moves. Those are kept apart, so that each of the 170,000 random openings takes only three bytes.
 */
typedef struct {
    Opening *items;
    int count, capacity;
    LIST(Square) moves;
    LIST(int) ends; /* where each item's moves end, up to the last item that has any */
} Openings;

/* Reads "8-15", "8,10" or a mix of the two. */
bool sizes_parse(const char *text, SizeSet *sizes, Error *error);
/* The shortest text that sizes_parse() reads back. Caller frees. */
char *sizes_text(SizeSet sizes);

Opening opening_from_corners(int size);

/* Each size with the first mover on 1|1, then each with it on n|n. */
Openings openings_corners(SizeSet sizes);
/* Every opening with the kings three or more steps apart, shuffled, with sizes in rotation. */
Openings openings_random(SizeSet sizes, uint64_t seed);
/* Adds the lines of a file whose size is in `sizes`. What they expect of a test is ignored. */
bool openings_parse(const char *text, SizeSet sizes, Openings *openings, Error *error);
/* The opening of a pair, counted from 0. The list goes round again when it ends. */
Opening openings_at(const Openings *openings, int pair);
/* The same, with its given moves. */
Line openings_line(const Openings *openings, int pair);
void openings_add(Openings *openings, Line line);
bool openings_have_moves(const Openings *openings);
/* Of every line, in order. It goes into shards' ids and checkpoints, so it must never change. */
uint64_t openings_hash(const Openings *openings);
/* Adds a line for each, as openings_parse() reads them. */
void openings_write(const Openings *openings, Text *text);
/* Keeps the first of each line. */
void openings_drop_repeats(Openings *openings);
void openings_free(Openings *openings);
