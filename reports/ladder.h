/* A ladder's matches as JSON, for the web API. */
#pragma once

#include "db/challenges.h"
#include "reports/data.h"

/* An array of the matches that the filter chooses. Release with cJSON_Delete(). After an error it
 * is incomplete. */
cJSON *ladder_matches_json(Store *store, ChallengeFilter filter, Error *error);
