/* The teams of a hosted event: entrants who hold a secret token, and set their own address. */
#pragma once

#include "base/token.h"
#include "db/actions.h"

typedef enum { AVAILABLE_AS_BEFORE, AVAILABLE_NO, AVAILABLE_ONCE, AVAILABLE_ALWAYS } Availability;

/* "no", "once" or "always". False for any other word. */
bool availability_parse(const char *word, Availability *available);
/* Sets NOBODY if no team of the event has that token. */
bool teams_find_by_token(Store *store, int64_t event, const char *token, int *team, Error *error);
/* The key of the team's tunnel. Refuses unless the team is in, and has that relayed address. Caller
 * frees. */
char *teams_find_relay(Store *store, int64_t event, int team, const char *address, Error *error);
/* Stores the code if it is given, or else makes one up if none is stored. Caller frees the result.
 */
char *teams_set_join_code(Store *store, int64_t event, const char *code, Error *error);

/* The hosted event of which that tournament is the final, or else the tournament itself. */
int64_t teams_event_of(Store *store, int64_t tournament);
/* The final of that hosted event, if it has begun, or else the tournament itself. */
int64_t teams_final_of(Store *store, int64_t tournament);

/* These are made between actions_begin() and actions_end(), and each logs an action. */

bool teams_are_taken_in(const Actions *actions);
bool teams_ladder_is_closed(const Actions *actions);
/* Is the team still in a knockout that has followed the event? */
bool teams_play_in_knockout(const Actions *actions, int team);
/* Does a game bear the label that the team has now? */
bool teams_version_has_played(const Actions *actions, int team);
/* This and teams_give_new_token() leave the team's token in `actions`. */
void teams_join(Actions *actions, const char *name);
/* The team's own change, which also holds in the final. `server` is where `address` leads. */
void teams_set_address(Actions *actions, int team, const char *address, const char *server);
/* The same for a URL that leads from the team's relay. Does nothing if that is its address. */
void teams_set_relay(Actions *actions, int team, const char *url);
void teams_set_version(Actions *actions, int team, const char *version);
void teams_set_availability(Actions *actions, int team, Availability available);
void teams_give_new_token(Actions *actions, int team);
/* Of an entrant in any tournament. A team is renamed in the event's final and its trials too. */
void teams_rename(Actions *actions, int team, const char *name);
void teams_set_registration(Actions *actions, bool is_open);
void teams_set_pause(Actions *actions, bool is_paused);
/* Those that have an address, and are neither withdrawn nor out. */
int teams_count_fit_for_final(const Actions *actions);
void teams_set_freeze(Actions *actions, bool is_frozen);
void teams_close_ladder(Actions *actions, int finalists, bool third_place, bool holds_rounds);
void teams_close_for_grading(Actions *actions, const Strings *benchmarks, int pairs);

/* Records that the casual tournament is a trial of that team, which has `seat` in it. */
bool teams_add_trial(Store *store, int64_t trial, int64_t event, int team, int seat, Error *error);
/* Either may be NULL. */
bool teams_end_trial(Store *store, int64_t trial, const char *report, const char *trouble,
                     Error *error);
