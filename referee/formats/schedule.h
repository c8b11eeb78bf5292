/*
 * Which games are due. A schedule is never stored: it is made from the tournament and told of each
 * stored result, so that resuming is the ordinary path.
 *
 *   schedule_new(), schedule_record() for each result, schedule_open(),
 *   then schedule_take() and schedule_record() or schedule_put_back() as games are played.
 */
#pragma once

#include "referee/formats/tournament.h"

/* Consecutive games between two entrants. players[0] moves first in each pair's first game. */
typedef struct {
    int16_t players[2]; /* the second is NOBODY for a bye */
    int16_t round;
    int16_t slot; /* its place in a drawn round */
    int first_pair;
    int games;
    int wins[2];
    int elsewhere; /* games that are other shards' */
    /* The schedule's own: */
    int first_flag; /* where its games begin in `taken` */
    int cursor;     /* every game before this one is taken */
    int next[2];    /* each player's next unfinished match */
} Match;

typedef LIST(Match) Matches;

typedef struct Schedule {
    Tournament tournament;
    Matches matches;   /* in the order they should be played */
    int total;         /* games, played or due */
    int due;           /* games with no recorded result */
    int *due_of;       /* the same for each entrant */
    bool *keeps_order; /* by entrant: set it for one that must play its games in order */
    int *first_match_of;
    LIST(uint8_t) taken; /* a bit a game: being played, or recorded */
    int flag_count;
    LIST(Fixture) voided; /* once for each time that an outage made a game void */
    int *index;           /* open addressing over `matches`; each slot holds a place plus one */
    size_t index_size;
} Schedule;

/* Takes the tournament over, and adds the matches that its format fixes beforehand. */
Schedule *schedule_new(Tournament *tournament);
void schedule_add(Schedule *schedule, Match match);
/* Adds whatever matches follow from the results so far. They must then be stored. */
void schedule_draw(Schedule *schedule);
/* Counts what is due. Call it once, when all stored results are in. */
void schedule_open(Schedule *schedule);

/* Takes the earliest due game between two entrants who are both `ready`. */
bool schedule_take(Schedule *schedule, const bool *ready, Fixture *fixture);
/* Takes the earliest due game of `player` against an entrant who is `ready`. */
bool schedule_take_of(Schedule *schedule, int player, const bool *ready, Fixture *fixture);
bool schedule_has(const Schedule *schedule, Fixture fixture);
/* Takes one particular game. False if it is not due. */
bool schedule_claim(Schedule *schedule, Fixture fixture);
void schedule_put_back(Schedule *schedule, Fixture fixture);
/* Puts back a game that an outage made void, and remembers that. */
void schedule_void(Schedule *schedule, Fixture fixture);
int schedule_times_voided(const Schedule *schedule, Fixture fixture);
/* Notes a result. True if it was the last of its match. */
bool schedule_record(Schedule *schedule, Fixture fixture, Seat winner);

/* Like `total`, with a guess at the rounds that are not yet drawn. */
int schedule_expected_games(const Schedule *schedule);
/* A match of the tournament's usual length. */
Match match_new(const Tournament *tournament, int a, int b, int round);
/* Do these two play no more games? So it is if both have withdrawn, or either is disqualified. */
bool pairing_is_called_off(const Tournament *tournament, int a, int b);
/* Does that side score every game without playing, since it has no opponent or a disqualified one?
 */
bool match_is_bye_for(const Tournament *tournament, const Match *match, int side);
/* Games that still need a result. */
int match_games_left(const Tournament *tournament, const Match *match);
void schedule_free(Schedule *schedule);
