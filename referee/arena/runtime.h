/*
 * What everything in the arena runs on: the event loop, the HTTP client and its clock, the claims,
 * and someone to tell. Nothing in the arena acts on a change at once. It calls runtime_wake(), and
 * the pool looks at everything again on the loop's next turn, as it also does on a timer.
 */
#pragma once

#include "base/http/client.h"
#include "base/http/reply.h"
#include "referee/arena/claims.h"
#include "referee/arena/relays.h"
#include "referee/causes.h"

/* What the arena must know of a shipped strategy. */
typedef struct {
    bool thinks;       /* needs a core to itself while it is on move */
    bool keeps_memory; /* runs as one instance, and plays in schedule order */
    bool uses_files;   /* named by its settings, and so needs its tournament's directory */
} BotTraits;

/* Everything is borrowed. */
typedef struct {
    uv_loop_t *loop;
    Claims *claims;
    HttpOptions http;
    const AddressPolicy *policy; /* for the addresses that teams gave themselves */
    Relays *relays;              /* NULL unless an event is hosted */
    const char *program; /* this executable, which serves the shipped bots and keeps the others */
    const char *log_directory;
    Micros warm_up;     /* between a URL beginning to answer and its next game */
    Micros outage_wait; /* the longest that play is paused for */
    BotTraits (*traits_of)(const char *strategy);
    NoticeHandler *notice;
    void *context;
} RuntimeOptions;

typedef struct Runtime {
    RuntimeOptions options;
    HttpClient *client;
    int starting;              /* processes that have yet to answer /ping */
    bool is_impatient;         /* something is awaited that cannot wake us, so look again soon */
    bool is_hushed;            /* in an outage, when one more absence is no news */
    bool short_of_descriptors; /* so idle endpoints may keep no connection */
    Micros short_since, short_until; /* while this machine is short of sockets, or 0 */
    Error error;                     /* trouble on our side, which stops all play */
    void (*advance)(struct Runtime *runtime);
    uv_idle_t soon;
    uv_timer_t tick;
} Runtime;

void runtime_open(Runtime *runtime, const RuntimeOptions *options, void (*advance)(Runtime *));
void runtime_wake(Runtime *runtime);
/* The time for every deadline. It stands still while the referee does, so that no wait for a bot
 * runs out while we are not there to hear from it. */
Micros runtime_now(const Runtime *runtime);
/* Sends `notice`, with this text. */
void runtime_tell(const Runtime *runtime, Notice notice, const char *format, ...) PRINTF_LIKE(3);
/* Sees every reply. A shortage of sockets pauses play, and sets the error if it lasts. */
void runtime_note_reply(Runtime *runtime, const Reply *reply);
bool runtime_is_short_of_sockets(const Runtime *runtime);
void runtime_fail_for_sockets(Error *error);
/* The runtime's memory must stay until the loop has ended. */
void runtime_close(Runtime *runtime);
