/* A bot's own notes on a game: what it printed, and the `info` of its moves. They are its team's,
 * so the caller decides who sees them. The game must have been loaded with its notes. */
#pragma once

#include "db/games.h"
#include "reports/data.h"

/* For a fault's evidence: how the process ended, and its last lines. Nothing if it has no log. */
void notes_add_last_words(const GameLog *log, const char *indent, Text *text);
/* A line for each move that has any. */
void notes_add_infos(const StoredGame *game, Text *text);
void notes_print_logs(const StoredGame *game, Output output);

/* Each is JSON's null if there is none. */
cJSON *notes_info_json(const GameRecord *record, int ply);
cJSON *notes_log_json(const GameLog *log);
