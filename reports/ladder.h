/* A ladder's matches and points as JSON, for the web API. */
#pragma once

#include "db/challenges.h"
#include "reports/data.h"

/* An array of the matches that the filter chooses. Release with cJSON_Delete(). After an error it
 * is incomplete. */
cJSON *ladder_matches_json(Store *store, ChallengeFilter filter, Error *error);
/* A team's points through the day, as an array of about a hundred [time, points] at most. */
cJSON *ladder_points_json(Store *store, int64_t tournament, int team, Error *error);
