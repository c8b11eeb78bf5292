/* A leaderboard, as a table, JSON or CSV. */
#pragma once

#include "db/leaderboard.h"
#include "referee/formats/label.h"
#include "reports/data.h"

/* With JSON or CSV, warnings about the ratings also go to the stream for warnings. */
void standings_report(const Leaderboard *leaderboard, Output output);
/* Release with cJSON_Delete(). */
cJSON *standings_json(const Leaderboard *leaderboard);
/* What the text form calls that row. */
Label standings_label(const Leaderboard *leaderboard, const Standing *row);
