/*
 * An organizer's changes to a tournament. Each is a row that is kept for ever, and a referee that
 * is running sees it within a moment. Make them between actions_begin() and actions_end().
 */
#pragma once

#include "base/names.h"
#include "base/token.h"
#include "db/history.h"
#include "referee/formats/tournament.h"

/* Release with actions_free(). */
typedef struct {
    Store *store;
    Tournament tournament; /* as it was at the start */
    const char *note;      /* may be NULL */
    bool affects_points;   /* but no game or rating */
    bool is_in_host;       /* made within the process that hosts the event */
    int64_t undoes;        /* the ruling that the actions logged now reverse, or 0 */
    int64_t logged;        /* the latest action */
    bool affects_results;  /* a new address alone does not */
    bool by_team;          /* of a hosted event, as opposed to its organizer */
    Token token;           /* the latest that was given to a team */
    Strings done;          /* a sentence for each change */
} Actions;

bool actions_begin(Actions *actions, Store *store, int64_t tournament, const char *note,
                   Error *error);
/* Comes before the change, so that it can record the entrant's old name and address. Takes over the
 * sentence, and returns the action's id. */
int64_t actions_log(Actions *actions, const char *action, int number, char *sentence);
/* The latest round of a Swiss or a knockout that has been drawn, or 0. */
int actions_rounds_drawn(const Actions *actions);
/* Refuses unless that round of a knockout is held, so a repeated request starts no other. */
bool actions_start_round(Actions *actions, int round, Error *error);
/* Enters a new bot, or lets one that withdrew back in under its number. */
void actions_add(Actions *actions, const Entrant *entrant);
void actions_withdraw(Actions *actions, int number);
/* What is there may be another bot, so it does not keep the old version. `version` may be NULL. */
void actions_set_address(Actions *actions, int number, const char *address, const char *version);
/* In a knockout, whatever was drawn from a game's result is void with it. */
bool actions_void(Actions *actions, const GameIds *games, Error *error);
/* Voids the games of the knockout ties that the action has voided. Returns how many. */
int actions_void_games_of_ties(Actions *actions, int64_t action);
/* Adds the games that an entrant lost for that reason, newest first. */
void actions_find_losses(Actions *actions, int number, Reason reason, GameIds *games);
/* Commits, unless `error` is set, and brings the ranks and ratings up to date. */
bool actions_end(Actions *actions, Error *error);
void actions_free(Actions *actions);

/* Adds a sentence for each of the organizer's actions after `*last`, and moves `*last` on. */
bool actions_since(Store *store, int64_t tournament, int64_t *last, Strings *sentences,
                   Error *error);
