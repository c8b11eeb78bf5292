/* The JSON behind the web page, as docs/api.md describes it. Tournament 0 is all history. */
#pragma once

#include "db/challenges.h"
#include "db/games.h"
#include "db/leaderboard.h"
#include "db/statistics.h"
#include "reports/data.h"

/* A ladder's standings as of their last full count of the games. Empty when zeroed. Release with
 * ladder_count_free(). */
typedef struct {
    Leaderboard leaderboard;
    char *revision; /* of the count; NULL if there has been none */
} LadderCount;

void ladder_count_free(LadderCount *count);

/* A database as the public may see it. Release with store_close(). */
typedef struct {
    Store *store;
    bool shows_replies; /* what a bot sent when it faulted is published too */
    bool shows_logs;    /* and so are the logs, and the info of the moves */
    int64_t hosted;     /* the event that this server hosts, or 0 */
    /* May be NULL. The standings of a ladder leave their count here if it is empty. Otherwise they
     * use it, and read only the points and the matches, whose cost does not grow with the games. */
    LadderCount *count;
} Publisher;

/* Gives the words that the program's own reports use, as in Output, so that a gate's sentence reads
 * the same on the page. Call it once, before any thread starts. */
void documents_use_hints(const char *const *words);

/* Its store is NULL on an error. */
Publisher publisher_open(const char *path, bool shows_replies, Error *error);
/* Within a tournament a bot is named as it entered, and in all history as NAME[@VERSION]. False if
 * there is no such bot. `player` borrows `name`. */
bool publisher_find_player(Publisher from, int64_t tournament, const char *name,
                           PlayerFilter *player, Error *error);

/* Release each with cJSON_Delete(). After an error it is incomplete, or NULL. */

/* The array of all tournaments, or of just that one. */
cJSON *document_tournaments(Publisher from, int64_t tournament, Error *error);
/* How far the hosted event has got. */
cJSON *document_host(Publisher from, Error *error);
cJSON *document_standings(Publisher from, int64_t tournament, Error *error);
cJSON *document_bot(Publisher from, int64_t tournament, const char *name, PlayerFilter player,
                    Error *error);
cJSON *document_career(Publisher from, int64_t tournament, const char *name, Error *error);
cJSON *document_game(Publisher from, const StoredGame *game);
/* The same with its analysis, which a list of games leaves out. */
cJSON *document_whole_game(Publisher from, const StoredGame *game);
/* The logs and the moves' info, of just those seats. It loads them into the game. */
cJSON *document_notes(Publisher from, StoredGame *game, const bool seats[SEATS], Error *error);
#define BOTH_SEATS ((const bool[]){true, true})
/* One page of the games that match. */
cJSON *document_games(Publisher from, GameFilter filter, Error *error);
/* One page of a ladder's matches. */
cJSON *document_matches(Publisher from, ChallengeFilter filter, Error *error);

/* A RowVisitor that adds a copy of each row to an array. */
void document_append_row(void *array, cJSON *row);
