/* Elo ratings as one fit to all games at once. docs/ratings.md gives the method. */
#pragma once

#include "base/memory.h"

#include <stdbool.h>

/* The error bars need a dense matrix with a row and a column for each player. */
enum { MAX_RATED_PLAYERS = 4000 };

/* All games with one player moving first and another second. */
typedef struct {
    int first, second;
    int games, first_wins;
    double weight, first_weight; /* of the rated games, and of the first mover's wins */
} Meeting;

typedef LIST(Meeting) Meetings;

typedef struct {
    bool rated; /* false, with no numbers, for a player who has no rated game */
    double elo;
    double error; /* half the width of the 95% interval */
} Rating;

typedef struct {
    Rating *players; /* the caller frees it */
    Rating first_move;
    /* Cases in which the games alone have no finite answer, so that the prior supplies it: */
    bool disconnected; /* some group of players never beat, or never lost to, the rest */
    bool seat_decides; /* one seat won every game */
} Ratings;

/* How far a new version may be from the one before it: the standard deviation, in Elo. */
enum { VERSION_SPREAD = 200, NO_PREDECESSOR = -1 };

/* `predecessors` may be NULL. Otherwise it gives, for each player, the earlier player that it is
 * the next version of. Ratings are then measured from the mean of the latest versions. */
Ratings elo_fit(const Meetings *meetings, int player_count, const int *predecessors);
/* The expected score of a player who is `elo` stronger. */
double elo_expected_score(double elo);
/* From an estimate in natural log-odds, and its variance. */
Rating elo_rating(double value, double variance);
