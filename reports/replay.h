/* Shell commands that make a game, or a fault, happen again. */
#pragma once

#include "referee/formats/tournament.h"

/* Adds the `kings play` line that plays this game again. */
void replay_add_play_line(const Tournament *tournament, const GameRecord *record, Text *text);
/* The same for programs, with the names as they are stored, such as "mybot#2". */
void replay_add_stored_play_line(const Tournament *tournament, const GameRecord *record,
                                 Text *text);
/* Adds curl lines, each after `indent`, that take the loser through the game up to its fault. */
void replay_add_curl_lines(const GameRecord *record, const Tournament *tournament,
                           const char *indent, Text *text);
/* The same as one line, with no line end. `earlier`, if not NULL, is the loser's game before, from
 * the same seat. */
void replay_add_curl_line(const GameRecord *earlier, const GameRecord *record,
                          const Tournament *tournament, Text *text);
/* The line that starts a bot on the port it had at the fault, or NULL for a URL. Caller frees. */
char *replay_start_line(const Entrant *entrant, const Evidence *evidence);
