/* A ladder's challenges as anyone may see them, with public names. db/ladders.h changes them. */
#pragma once

#include "base/clock.h"
#include "db/store.h"
#include "referee/formats/tournament.h"

typedef struct {
    int id;           /* from 1, in the order that they were accepted */
    char *teams[2];   /* the challenger, and its opponent */
    char *state;      /* queued, playing, played or lapsed */
    char *why_lapsed; /* NULL unless it did */
    Micros accepted_at;
    int64_t games[2]; /* the ids of those that count; 0 for one that is still to be played */
    Micros ended_at;  /* 0 unless it has been played, and then the rest are set too */
    bool has_points;  /* so the last three apply, as they do not in a league */
    int wins, bonus;  /* the challenger's wins, and what each team gained for a first meeting */
    double moved;     /* to the challenger */
    double points[2]; /* afterwards */
} StoredChallenge;

/* Release with stored_challenges_free(). */
typedef LIST(StoredChallenge) StoredChallenges;

typedef enum {
    CHALLENGES_ALL,     /* newest first */
    CHALLENGES_OF_TEAM, /* those that `team` made or received, newest first */
    CHALLENGES_OPEN,    /* queued or playing, oldest first */
    CHALLENGES_PLAYED,  /* the last to end first */
} ChallengeChoice;

typedef struct {
    int64_t tournament;
    ChallengeChoice choice;
    int team;       /* its number */
    int id, before; /* only that one, or only lower ids; 0 for any. For the first two choices. */
    int limit;
} ChallengeFilter;

/* Adds up to `limit` of them. Its cost depends on the limit, and not on what has been played. */
bool challenges_find(Store *store, ChallengeFilter filter, StoredChallenges *found, Error *error);
/* The number of the team with that public name, in any letter case, or NOBODY. */
int challenges_find_team(Store *store, int64_t tournament, const char *name);
/* For the other files of db/, within a transaction. Returns the new challenge's pair. */
int challenges_insert(Store *store, int64_t tournament, const int teams[2]);
/* How many wait for their turn. */
int challenges_count_queued(Store *store, int64_t tournament);
void stored_challenges_free(StoredChallenges *challenges);

typedef struct {
    Micros at;
    double points;
} Milestone;

/* The caller frees its items. */
typedef LIST(Milestone) Milestones;

/* A team's points when the first challenge was made, and after each of its matches. If it has
 * played more than `most`, about that many are picked, with the latest among them. Its cost depends
 * on `most`. */
bool challenges_trace_points(Store *store, int64_t tournament, int team, int most, Milestones *path,
                             Error *error);
