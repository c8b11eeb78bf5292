/*
 * What the live page is served from. It follows the database's name, not its file: a file that is
 * moved, deleted or replaced is let go, and whatever has the name next is shown.
 */
#pragma once

#include "db/archive.h"
#include "web/server/standings_cache.h"

#include <pthread.h>

/* Set the first four and zero the rest. */
typedef struct {
    const char *path;
    bool shows_replies;
    bool is_private; /* bound to loopback, so only this machine's own names for it are honoured */
    pthread_mutex_t mutex; /* held to answer a request, and to change databases */
    Archive archive;       /* its store is NULL while there is no database to show */
    StandingsCache *standings;
    Store *spare; /* for the thread that makes slow standings, which also calls the three below */
    Micros rest_until;
} Site;

bool site_open(Site *site, Error *error);
/* Opens the database again if need be. With an error there is none to show, so call again later. */
void site_follow(Site *site, Error *error);
void site_close(Site *site);
