/* Standings, worked out from the stored games. */
#pragma once

#include "db/leagues.h"
#include "referee/formats/bracket.h"
#include "referee/stats/standings.h"

/* Release with leaderboard_free(). */
typedef struct {
    Tournament tournament; /* zeroed for all history */
    Standings standings;
    Matches draws;          /* of a Swiss or a knockout */
    Bracket bracket;        /* no rounds unless it is a knockout */
    RatedVersions versions; /* of a league */
    bool knows_faults;      /* results from a file do not */
} Leaderboard;

bool leaderboard_of_tournament(Store *store, int64_t tournament, Leaderboard *leaderboard,
                               Error *error);
/* Brings a ladder's teams, points and ranks up to date, and leaves its counts of games and its
 * ratings as they were. Its cost depends on the teams alone. After an error nothing has changed. */
bool leaderboard_update_points(Store *store, Leaderboard *ladder, Error *error);
/* Every name and version that has played in any tournament, on one scale. */
bool leaderboard_of_history(Store *store, Leaderboard *leaderboard, Error *error);
/* The same for only these tournaments. */
bool leaderboard_of_several(Store *store, const int64_t *tournaments, int count,
                            Leaderboard *leaderboard, Error *error);
/* Is that row a ladder's team with no points left to play for? */
bool leaderboard_is_out(const Leaderboard *leaderboard, const Standing *row);
/* Works out the tournament's ranks and ratings again, and stores them for the view. */
bool leaderboard_refresh(Store *store, int64_t tournament, Error *error);
/* Within a transaction, after a change of points: stores the ranks again, and reads no game. */
void leaderboard_rerank(Store *store, int64_t tournament);
void leaderboard_free(Leaderboard *leaderboard);
