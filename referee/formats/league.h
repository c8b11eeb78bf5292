/*
 * The standing league. Nobody challenges: the referee gives each free team the match that would
 * teach it the most, and ranks the teams by the rating that their latest versions have proved.
 */
#pragma once

#include "referee/formats/ladder.h"

enum {
    LEAGUE_RECENT_OPPONENTS = 4, /* that a team does not meet again, if the field is large enough */
    LEAGUE_COST_OF_MISSING = 5,  /* Elo, for each match that a team has missed */
    LEAGUE_MOST_MISSED = 100,
    LEAGUE_MOST_VERSIONS = 1000, /* of one team */
};

/* All that decides whom a team plays next. */
typedef struct {
    bool is_present; /* its bot answers, and may be given a match */
    bool is_playing; /* a match of its has begun */
    bool is_booked;  /* it has one that has not */
    Rating rating;
    int recent[LEAGUE_RECENT_OPPONENTS]; /* its last opponents, latest first, and then NOBODY */
} LeagueTeam;

typedef struct {
    int teams[2];
    double worth;
} Pairing;

typedef LIST(Pairing) Pairings;

/* The next matches, best first, and no more than `most`. The caller frees their items. */
Pairings league_pair(const LeagueTeam *teams, int count, int most);
/* What ranks a team: the low end of its rating's error bar, less the cost of missed matches. So
 * neither a short lucky run nor staying away afterwards is worth anything. */
double league_points(Rating rating, double missed);
/* How many of each team's latest versions are rated together, so that the fit stays quick. */
int league_versions_rated(int teams);
