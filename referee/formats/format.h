/* The kinds of tournament. Each is a row of one table. */
#pragma once

#include "referee/formats/schedule.h"

/* The entrants of gate and diff. */
enum { VERSION_NEW, VERSION_OLD, DIFF_OPPONENT };

struct Format {
    const char *name;
    bool casual;      /* its games are listed, but not ranked or rated, and it is not resumed */
    bool is_an_event; /* `run --format` offers it, and an organizer can change it */
    bool takes_latecomers;
    bool eliminates;        /* it has a bracket, which is drawn tie by tie */
    int fixed_entrants;     /* so many keep their place when lots are drawn */
    bool compares_versions; /* so absence is an error, not a forfeit, and it may stop early */
    bool seeds_by_opening;  /* so that whoever plays an opening gets the same Kings-Seed */
    /* The next three may be NULL. */
    void (*prepare)(Schedule *schedule);
    /* Adds the matches that follow from the entrants alone. */
    void (*pair)(Schedule *schedule);
    /* Adds the matches that follow from the results so far, which are then stored. */
    void (*draw)(Schedule *schedule);
    /* For events: how many matches the busiest entrant plays. */
    int (*count_rounds)(const Tournament *tournament);
    /* How many games it will take, level ties aside. */
    int64_t (*count_games)(const Tournament *tournament);
};

extern const Format FORMAT_ROUND_ROBIN, FORMAT_GAUNTLET, FORMAT_SWISS, FORMAT_KNOCKOUT, FORMAT_PLAY,
    FORMAT_CHECK, FORMAT_GATE, FORMAT_DIFF;

/* NULL if there is none of that name. */
const Format *format_named(const char *name);
/* A match of the tournament's usual length. */
Match format_match(const Tournament *tournament, int a, int b, int round);
/* The round as part of a game's key, or 0: only in drawn rounds can two meet twice on one pair. */
int format_stage(const Format *format, int round);
