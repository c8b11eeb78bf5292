/*
 * What the pages of a hosted event show, besides its matches. No read here costs more as games are
 * played. Addresses, reports and actions are private: the caller decides who sees them.
 */
#pragma once

#include "base/clock.h"
#include "db/history.h"

/* Release with event_overview_free(). */
typedef struct {
    char *name;
    bool takes_teams, is_paused;
    bool is_league, is_frozen, is_graded;
    Micros ends_at, deadline_at; /* 0 for never */
    const char *state; /* ladder or league; closing; ended, for a league with no final yet; final;
                          finished */
    int finalists;     /* 0 until the ladder is closed */
    char *final_name;  /* NULL until the final has begun */
} EventOverview;

bool overview_of_event(Store *store, int64_t event, EventOverview *overview, Error *error);
void event_overview_free(EventOverview *overview);

typedef struct {
    char *name;
    char *public_name;       /* differs for a bot that goes by its address */
    char *address, *version; /* either may be NULL */
    char *available;         /* no, once or always */
    bool has_points;         /* in a league, only once it is rated */
    bool is_out;
    double points, adjustment; /* from its matches, and from rulings */
    bool withdrawn, disqualified, has_link, is_playing;
    int meetings; /* with the viewer: the matches that have not lapsed */
} TeamOverview;

/* By number. Release with team_overviews_free(). */
typedef LIST(TeamOverview) TeamOverviews;

/* `viewer` is a team's number, or NOBODY. */
bool overview_of_teams(Store *store, int64_t event, int viewer, TeamOverviews *teams, Error *error);
void team_overviews_free(TeamOverviews *teams);
/* The name under which the bot with that public name entered. Caller frees. */
char *overview_entered_name(Store *store, int64_t event, const char *public_name, Error *error);

/* These four give the latest `limit` rows, newest first. */

/* The team's checks and practice games: id, kind, opponent, trouble, started_at, game, won and
 * report. */
bool overview_list_trials(Store *store, int64_t event, int team, int limit, RowVisitor *visit,
                          void *context, Error *error);
/* Its faults in the event, the final and its latest trials: game, reason, detail and ended_at. */
bool overview_list_faults(Store *store, int64_t event, int team, int limit, RowVisitor *visit,
                          void *context, Error *error);
/* The rows of action_history for the event and its final, and for hiding any tournament. */
bool overview_list_actions(Store *store, int64_t event, int limit, RowVisitor *visit, void *context,
                           Error *error);

/* Those of them that can be undone. */
bool overview_list_reversible(Store *store, int64_t event, int limit, RowVisitor *visit,
                              void *context, Error *error);

/* Did the team lose that game by a fault, in the event, its final or a trial? */
bool overview_is_own_fault(Store *store, int64_t event, int team, int64_t game);
/* Is that entrant of that tournament the team, in the event, its final or a trial? */
bool overview_is_own_place(Store *store, int64_t event, int team, int64_t tournament, int number);
