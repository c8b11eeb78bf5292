/* What all endpoints share: the loop, the HTTP client, the claims, and someone to tell. */
#pragma once

#include "base/http/client.h"
#include "referee/arena/claims.h"
#include "referee/protocol/reply.h"

/* What the arena must know of a shipped strategy. */
typedef struct {
    bool thinks;       /* needs a core to itself while it is on move */
    bool keeps_memory; /* runs as one instance, and plays in schedule order */
    bool uses_files;   /* named by its settings, and so needs the tournament's directory */
} BotTraits;

/* Everything is borrowed. */
typedef struct {
    uv_loop_t *loop;
    Claims *claims;
    const char *log_directory;
    Micros warm_up; /* between a URL beginning to answer and its next game */
    BotTraits (*traits_of)(const char *strategy);
    HttpTrace trace;
    void (*notice)(void *context, const char *sentence);
    void *context;
} VenueOptions;

typedef struct Venue {
    VenueOptions options;
    HttpClient *client;
    char *program, *directory, *ca_file;
    int timeout_ms;
    int cores, descriptors;          /* that are there for bots */
    int starting;                    /* processes that have yet to answer /ping */
    bool is_hushed;                  /* in an outage, when each absence is no news */
    bool short_of_descriptors;       /* so idle endpoints may keep no connection */
    Micros short_since, short_until; /* while this machine is short of sockets, or 0 */
    Error error;                     /* ends the run */
    /* The owner's. Called on a later turn of the loop after venue_wake(), and a few times a second.
     */
    void (*advance)(struct Venue *venue);
    uv_idle_t soon;
    uv_timer_t tick;
} Venue;

void venue_open(Venue *venue, const VenueOptions *options, const Tournament *tournament,
                void (*advance)(Venue *));
void venue_wake(Venue *venue);
void venue_notice(const Venue *venue, const char *format, ...) PRINTF_LIKE(2);
/* The time for every deadline. It stands still while the referee does, so that no wait for a bot
 * runs out while we are not there to hear from it. */
Micros venue_now(const Venue *venue);
/* Sees every reply. A shortage of sockets pauses play, and if it lasts ends the run. */
void venue_note_reply(Venue *venue, const Reply *reply);
bool venue_is_short_of_sockets(const Venue *venue);
/* The venue's memory must stay until the loop has ended. */
void venue_close(Venue *venue);
