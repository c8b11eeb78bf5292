/* The state of a knockout, derived from its matches. Entrants' numbers are their seeds, best first.
 */
#pragma once

#include "referee/formats/schedule.h"

/* A level tie plays extra pairs one at a time. After this many, the better seed goes through. */
enum { MAX_EXTRA_PAIRS = 4 };
/* With fewer, a semi-final would be a bye, and have no loser. */
enum { FEWEST_FOR_THIRD_PLACE = 4 };

typedef enum {
    TIE_WAITING,
    TIE_PLAYING,
    TIE_LEVEL,
    TIE_BY_BYE,
    TIE_BY_SCORE,
    TIE_BY_SEED,
    TIE_BY_DISQUALIFICATION
} TieState;

typedef struct {
    int round, slot;
    int players[2]; /* upper and lower in the drawing; NOBODY until known, or for a bye */
    int wins[2];
    int drawn[2]; /* the players of its stored matches, if it has any */
    int matches;  /* drawn so far: the regular one and then each extra pair */
    int games_left;
    TieState state;
    int winner; /* or NOBODY */
} Tie;

/* Round by round, up to the final. A match for third place comes last, as slot 1 of the final's
 * round. Release with free(ties.items). */
typedef struct {
    int rounds;
    LIST(Tie) ties;
} Bracket;

int bracket_rounds(int entrants);
Bracket bracket_read(const Tournament *tournament, const Matches *matches);
Tie *bracket_tie(const Bracket *bracket, int round, int slot);
/* NULL if the bracket has no match for third place. */
const Tie *bracket_third_place(const Bracket *bracket);
/* The round that waits for the organizer to start it, or 0. */
int bracket_held_round(const Tournament *tournament, const Bracket *bracket);
/* Such as "the semi-finals" or "round 2". Caller frees. */
char *bracket_round_name(const Tournament *tournament, int round);
/* The first match that the results do not call for, such as a final with the loser of a semi-final
 * in it. NULL if the bracket is sound. */
const Match *bracket_find_stray(const Tournament *tournament, const Matches *matches);

/* The same as bracket_held_round(), for a schedule of any format. */
int schedule_held_round(const Schedule *schedule);
/* Adds the ties of the round that is held. They must then be stored. */
void schedule_draw_held_round(Schedule *schedule);
