/* /api/live: the streams on which watchers get a tournament's live boards. One thread uses it. */
#pragma once

#include "base/http/server.h"
#include "web/server/boards.h"

#include "base/memory.h"

typedef struct Broadcast Broadcast;

/* Empty when zeroed. */
typedef struct {
    LIST(Broadcast *) broadcasts; /* one for each tournament that is being watched */
    Micros next_beat_at;
} Live;

/* Takes the request over. `store` sees public names, and is NULL if there is no database. */
void live_admit(Live *live, Store *store, HttpRequest *request);
/* Call it at least once a beat. Returns the time until the next. */
Micros live_tend(Live *live, Store *store);
/* Ends every stream, and leaves it empty. */
void live_close(Live *live);
