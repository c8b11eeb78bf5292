/* A ladder's challenges, and the points that follow from their games. */
#pragma once

#include "base/names.h"
#include "db/store.h"
#include "referee/formats/ladder.h"

/* Its cost depends on the teams and the open challenges, but not on what has been played. */
bool ladders_load(Store *store, int64_t event, Ladder *ladder, Error *error);
/* Accepts the challenge, or refuses it with the reason. `answers` says whose bots answer /ping. */
bool ladders_challenge(Store *store, int64_t event, const int teams[2], const bool answers[2],
                       int most_queued, int *pair, Error *error);
/* Stores all the steps or none. Adds a sentence for each ladder's match that they end. In a
 * league it then books matches for the free teams among those whose bot `answers`. */
bool ladders_save(Store *store, const Tournament *event, const LadderSteps *steps,
                  const Flags *answers, Strings *news, Error *error);

/* For the other files of db/, within their transactions. */

/* After any change: opens again the matches that `action` took a game from, if it is not 0, and
 * works out the points from the earliest of those on. Lapses the challenges that can no longer be
 * played. */
void ladders_review(Store *store, const Tournament *event, int64_t action);
