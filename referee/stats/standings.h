/* Points, ranks and ratings. Add players, count results, then call standings_finish(). */
#pragma once

#include "referee/stats/elo.h"

/* Games that share players, seats and opening. */
typedef struct {
    int first, second;
    int games, first_wins;
    int rated, rated_first_wins;
    int distinct; /* rated games that are not repeats */
    int first_faults, second_faults;
    int first_by_withdrawal, second_by_withdrawal; /* some of those */
} Tally;

typedef struct {
    char *name;
    char *version; /* may be NULL */
    int number;    /* its index in meetings, which survives the sorting of the rows */
    int rank;      /* players whom no tie-break separates share one */
    double points; /* whole, except in a ladder or a league */
    int games, wins, faults, rated_games;
    int by_withdrawal; /* those of its faults that it forfeited by withdrawing */
    int missed;        /* matches, in a league */
    Rating rating;
    int group; /* from 1; rated games link it to the others of its group. 0 if it has none */
    double adjustment; /* the part of its points that rulings gave it */
    int progress;      /* how far it got in a knockout, which ranks before points; else 0 */
    bool withdrawn;
    bool disqualified;    /* so it is ranked last */
    const char *tiebreak; /* the rule that settled its rank, or "shared"; NULL if none was needed */
    int64_t merit;        /* the sort key of the current tie-break */
} Standing;

typedef enum { RANK_BY_POINTS, RANK_AS_SWISS, RANK_AS_LADDER, RANK_AS_LEAGUE, RANK_BY_ELO } Ranking;

/* Empty when zeroed. Release with standings_free(). */
typedef struct {
    LIST(Standing) rows; /* by number; best first once finished */
    Meetings meetings;
    int *meeting_index; /* by first and second player: an index in `meetings` plus one, or 0 */
    Ranking ranking;
    int games, rated_games, repeats;
    bool seats_are_unknown; /* so `first` and `second` only tell a game's two players apart */
    Rating first_move;
    int groups; /* only for RANK_BY_ELO; numbered in the order of their best rows */
    bool disconnected, seat_decides; /* as in Ratings */
} Standings;

/* Returns the player's number. There is room for MAX_RATED_PLAYERS. Copies the strings. */
int standings_add_player(Standings *standings, const char *name, const char *version);
void standings_count(Standings *standings, Tally tally);
/* For rows whose totals and ratings come from elsewhere, as a league's do. */
void standings_add_to_crosstable(Standings *standings, int first, int second, int games,
                                 int first_wins);
void standings_finish(Standings *standings, Ranking ranking);
/* Ranks the rows again after their points have changed. Equal points share a rank. */
void standings_rank_as_ladder(Standings *standings);
/* How many games player number `a` won against `b`, from either seat. */
int standings_wins(const Standings *standings, int a, int b);
void standings_free(Standings *standings);
