/* A leaderboard, as a table, JSON or CSV. */
#pragma once

#include "db/leaderboard.h"
#include "reports/data.h"

/* With JSON or CSV, warnings about the ratings also go to the stream for warnings. */
void standings_report(const Leaderboard *leaderboard, Output output);
/* Release with cJSON_Delete(). */
cJSON *standings_json(const Leaderboard *leaderboard);
