/* Listing games, with the columns of the view game_history. */
#pragma once

#include "db/store.h"

#include <cJSON.h>

/* Sees each row as an object keyed by column. It may change the row, but not keep it. */
typedef void RowVisitor(void *context, cJSON *row);

/* Zero or NULL lets everything through. */
typedef struct {
    int64_t game; /* the only way to list a void one */
    int64_t tournament;
    bool with_later_casual; /* also the casual games played since that tournament began */
    const char *bot, *opponent;
    const char *reason;
    bool only_faults;
    int size;
    int last; /* only the newest so many */
} GameFilter;

/* Oldest first. `brief` leaves the moves empty, which is much quicker. */
bool history_list_games(Store *store, const GameFilter *filter, bool brief, RowVisitor *visit,
                        void *context, Error *error);
/* The stored spelling of a bot's name, or an error if no tournament has had it. Caller frees. */
char *history_find_bot(Store *store, const char *name, Error *error);
/* The rows of the view tournament_history, each with a `state`: finished, running or stopped. */
bool history_list_tournaments(Store *store, RowVisitor *visit, void *context, Error *error);
/* The rows of the view action_history; all of them for tournament 0. */
bool history_list_actions(Store *store, int64_t tournament, RowVisitor *visit, void *context,
                          Error *error);
/* A name's stored rank and rating in each tournament, or in just that one, oldest first. */
bool history_list_career(Store *store, const char *name, int64_t tournament, RowVisitor *visit,
                         void *context, Error *error);
