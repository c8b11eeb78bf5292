/*
 * The ladder of 2015. Teams challenge each other to matches of one pair, and a team that wins both
 * games takes half of the loser's points.
 */
#pragma once

#include "referee/formats/tournament.h"

enum { LADDER_STARTING_POINTS = 8, LADDER_MOST_MATCHES = 5 /* between two teams */ };

#define LADDER_FEWEST_POINTS 0.005 /* any fewer round to 0.00 */

/* Brings the challenger's points and the opponent's up to date after a match. Returns the points
 * that moved to the challenger, which are negative if it lost. */
double ladder_settle(double points[2], int challenger_wins, bool is_first_meeting);
/* Its points round to 0.00. */
bool ladder_is_out(double points);

/* All that decides whether a team can take part in a new match. */
typedef struct {
    double points;
    bool withdrawn, answers, is_available;
} LadderTeam;

/* Why the challenge cannot be made, or NULL if it can. `matches` counts the two teams' earlier
 * ones, with those that are still to be played. */
const char *ladder_refusal(LadderTeam challenger, LadderTeam opponent, int matches);

/* A challenge whose match is not over. The challenger moves first in game 0, and second in game 1.
 */
typedef struct {
    int pair;
    int players[2]; /* the challenger, and its opponent */
    bool has_begun;
    bool is_played[2];
    int times_voided[2]; /* for outages */
} Challenge;

/* As much of a ladder as it takes to play on. To the runner, a league is a ladder in which the
 * referee makes the challenges. Release with ladder_free(). */
typedef struct {
    Tournament tournament; /* without its openings */
    LIST(Challenge) open;  /* oldest first */
    int *versions;         /* in a league: the number of each team's latest; otherwise NULL */
    int games;             /* that count */
    bool is_paused;
    bool is_closed;         /* so that no match begins any more */
    int finalists;          /* 0 until a final is called for */
    char *final_name;       /* NULL until then */
    char *final_benchmarks; /* one to a line; NULL unless the final grades the teams */
    int final_pairs;
} Ladder;

/* One thing to store about a challenge. */
typedef struct {
    enum { STEP_BEGIN, STEP_LAPSE, STEP_GAME } kind;
    int pair;
    char *why;          /* it lapses */
    GameRecord *record; /* the game */
} LadderStep;

typedef LIST(LadderStep) LadderSteps;
typedef LIST(bool) Flags;

/* Frees what the steps point to as well. */
void ladder_steps_free(LadderSteps *steps);
void ladder_free(Ladder *ladder);
