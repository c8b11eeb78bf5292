/* The kinds of tournament. Each is a row of one table. */
#pragma once

#include "referee/formats/schedule.h"

struct Format {
    const char *name;
    bool casual; /* its games are listed, but not ranked or rated, and it is not resumed */
    /* Adds the matches that follow from the entrants alone. May be NULL. */
    void (*pair)(Schedule *schedule);
    /* Adds the matches that follow from the results so far, which are then stored. May be NULL. */
    void (*draw)(Schedule *schedule);
    /* How many games it will take, ties aside. */
    int64_t (*count_games)(const Tournament *tournament);
};

extern const Format FORMAT_ROUND_ROBIN, FORMAT_PLAY, FORMAT_CHECK;

/* NULL if there is none of that name. */
const Format *format_named(const char *name);
/* A match of the tournament's usual length. */
Match format_match(const Tournament *tournament, int a, int b, int round);
