/* Planning an event: its settings, its entrants and their order. */
#pragma once

#include "app/enter.h"
#include "app/session.h"
#include "base/moment.h"

enum { AS_BEFORE = -1 };

/* The settings that may change after a tournament has begun. A number that is AS_BEFORE, or a path
 * that is NULL, changes nothing. Release with adjustments_free(). */
typedef struct {
    int grace_ms, outage_wait_ms, concurrency, instances;
    char *directory, *ca_file;
    bool keeps_going, holds_rounds; /* false changes nothing */
    /* For a league. Moments count from when it was created, so that giving them again changes
     * nothing. Either kind of end replaces the other. */
    int most_games; /* 0 for as before */
    Moment end, deadline;
    bool sets_rest;
    int rest_ms;
} Adjustments;

typedef struct {
    Tournament tournament;   /* its rounds may be 0, for as many as a knockout would take */
    Adjustments adjustments; /* for a stored tournament that takes its place */
    /* A finished tournament to seed by, and to take the entrants of if there are none but
     * benchmarks. */
    const char *from;
    int top;               /* keeps only so many of them, unless it is 0 */
    bool top_may_be_fewer; /* if there are not so many */
    bool may_resume;       /* the tournament of that name, or else the latest if it is unfinished */
    bool takes_timeout;    /* from that finished tournament */
    Entries latecomers;    /* are entered once the others have played; borrowed */
} RunRequest;

/* Completes the request's tournament, with its entrants in order. */
bool plan_event(Session *session, RunRequest *request, Error *error);
/* Of a tournament that is planned, and so in the order of its seeds. */
void plan_warn_of_lots(const Session *session, const Tournament *tournament, const char *from);
/* Refuses a tournament that only a host can play. */
bool plan_check_not_hosted(const Tournament *tournament, Error *error);

void adjustments_apply(const Adjustments *adjustments, Tournament *tournament);
/* Do its terms make sense, once adjustments have been applied? */
bool terms_check(const Tournament *tournament, Error *error);
void adjustments_free(Adjustments *adjustments);
