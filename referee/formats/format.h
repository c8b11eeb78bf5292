/*
 * A format decides who plays whom. Only the files of this folder look inside one. The rest of the
 * program asks the tournament or its schedule, so a new format changes nothing outside.
 */
#pragma once

#include "referee/stats/standings.h"

struct Schedule;
struct Tournament;

typedef struct Format {
    bool eliminates; /* it has a bracket, which is drawn tie by tie, and takes no latecomers */
    bool is_hosted;  /* its entrants enter themselves, and it has no end that is known beforehand */
    bool has_rounds; /* whose number the organizer chooses */
    bool seeds_by_opening; /* so that whoever plays an opening gets the same Kings-Seed */
    int fixed_entrants;    /* so many keep their place when lots are drawn */
    Ranking ranking;
    /* The next three may be NULL. */
    void (*prepare)(struct Schedule *schedule);
    /* Adds the matches that follow from the entrants alone. */
    void (*pair)(struct Schedule *schedule);
    /* Adds the matches that follow from the results so far, which are then stored. */
    void (*draw)(struct Schedule *schedule);
    /* For events: how many matches the busiest entrant plays. A hosted one needs neither of these.
     */
    int (*count_rounds)(const struct Tournament *tournament);
    /* How many games it will take, level ties aside. */
    int64_t (*count_games)(const struct Tournament *tournament);
} Format;

/* kinds.c lists them. */
extern const Format FORMAT_ROUND_ROBIN, FORMAT_GAUNTLET, FORMAT_SWISS, FORMAT_KNOCKOUT,
    FORMAT_LADDER, FORMAT_LEAGUE, FORMAT_MATCH, FORMAT_COMPARISON;
