/* What a league keeps beside its matches: each team's versions, and the matches that it has missed.
 */
#pragma once

#include "base/names.h"
#include "db/history.h"
#include "referee/formats/league.h"

typedef struct {
    int team, number;
    Rating rating;
} RatedVersion;

/* The caller frees its items. */
typedef LIST(RatedVersion) RatedVersions;

/* Is it too late for a new version? */
bool leagues_are_frozen(Store *store, int64_t league, Micros at);
/* The team's latest `limit` versions, newest first: number, version, since, games, wins, faults,
 * elo, error and late_version. */
bool leagues_list_versions(Store *store, int64_t league, int team, int limit, RowVisitor *visit,
                           void *context, Error *error);

/* The rest are for the other files of db/, within a transaction. None reads a game. */

/* By team: the number of its latest version, or 0. Caller frees. */
int *leagues_latest_versions(Store *store, const Tournament *league);
/* Begins a new version for each team whose address or label has changed. */
void leagues_follow_teams(Store *store, int64_t league);
/* Before a game is stored: settles which versions it counts for, now that the bots have named
 * theirs. Adds a sentence for each new one. */
void leagues_credit(Store *store, int64_t league, GameRecord *record, Strings *news);
/* Books up to `most` matches for the free teams. `answers` says whose bots could play. */
void leagues_pair(Store *store, int64_t league, const Flags *answers, int most);
/* Fills in the standings, which have a row for each team, from the latest versions. Gives the
 * ratings of all the versions in the fit. */
RatedVersions leagues_rate(Store *store, const Tournament *league, Standings *standings);
void leagues_save_ratings(Store *store, int64_t league, const Standings *standings,
                          const RatedVersions *versions);
