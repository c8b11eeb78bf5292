/* Looking things up in a database's history: games by a filter, tournaments, actions, careers. */
#pragma once

#include "base/memory.h"
#include "db/store.h"

#include <cJSON.h>

/* One side of a game. Zeroed, it matches anybody. The strings are borrowed. */
typedef struct {
    int64_t bot;         /* its id in the table of bots */
    const char *entrant; /* only where it entered under this name */
    const char *version; /* only this version; "" for the games in which it gave none */
    bool is_short_hash;  /* so the version also stands for a whole hash that begins with it */
} PlayerFilter;

/* How to read a player's name. Letter case never matters in a name, but does in a version. */
typedef enum {
    NAME_OF_BOT,     /* NAME for all its versions, NAME@VERSION, or an entrant such as NAME#2 */
    NAME_OF_VERSION, /* NAME@VERSION, or NAME for the games in which it gave no version */
    NAME_OF_ENTRANT, /* as it is listed within a tournament */
} NameKind;

/* Refuses a name that no tournament has had, with CAUSE_NO_SUCH_BOT. `player` borrows `name`. */
bool history_find_player(Store *store, const char *name, NameKind kind, PlayerFilter *player,
                         Error *error);

typedef enum { BOT_WON_OR_LOST, BOT_WON, BOT_LOST } ResultFilter;

/* Games that were forfeited because the loser had withdrawn, or was disqualified. */
typedef enum { WITH_WITHDRAWALS, WITHOUT_WITHDRAWALS, ONLY_WITHDRAWALS } WithdrawalFilter;

/* Chooses among the games that count. Zero or NULL lets everything through. */
typedef struct {
    int64_t game; /* for history_list_games(): this one alone, even if it is void */
    int64_t tournament;
    bool with_later_casual; /* also the casual games played since that tournament began */
    bool without_casual;
    PlayerFilter bot, opponent;
    ResultFilter result; /* for `bot` */
    const char *reason;
    bool only_faults;
    WithdrawalFilter withdrawals;
    int size, round;
    int64_t before; /* only lower ids */
    int limit;      /* only the newest so many */
} GameFilter;

typedef LIST(int64_t) GameIds;

/* Adds the games' ids, newest first. `total`, unless NULL, gets how many would match without
 * `before` and `limit`. It may be called within a transaction. */
bool history_find_games(Store *store, const GameFilter *filter, GameIds *games, int64_t *total,
                        Error *error);

/* Sees each row as an object keyed by column. It may change the row, but not keep it. */
typedef void RowVisitor(void *context, cJSON *row);

/* The rows of the view game_history, oldest first. `brief` gives only what a table for people
 * needs, with each bot under the name that it has across tournaments. */
bool history_list_games(Store *store, const GameFilter *filter, bool brief, RowVisitor *visit,
                        void *context, Error *error);
/* The rows of the view tournament_history, each with a `state`: finished, running or stopped. */
bool history_list_tournaments(Store *store, RowVisitor *visit, void *context, Error *error);
/* The rows of the view action_history; all of them for tournament 0. */
bool history_list_actions(Store *store, int64_t tournament, RowVisitor *visit, void *context,
                          Error *error);
/* A bot's stored rank and rating in each tournament, or in just that one, oldest first. */
bool history_list_career(Store *store, const char *name, int64_t tournament, RowVisitor *visit,
                         void *context, Error *error);

/* For the other files of db/. */
struct sqlite3_stmt;
void history_visit_rows(Store *store, struct sqlite3_stmt *query, RowVisitor *visit, void *context);
