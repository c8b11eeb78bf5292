/*
 * A session is one referee: a database, a pool of bots and the event loop that they share. The
 * use cases of this folder work within one, and tell the front end what happens through its
 * Observer.
 *
 * A session is first set up, on the caller's thread, which may block: the database is opened and
 * endpoints are claimed. After session_start() nothing may block, and the database is used only
 * through the writer. session_wait() then runs until every Activity has left.
 */
#pragma once

#include "db/writer.h"
#include "referee/arena/pool.h"
#include "referee/compare/gate.h"
#include "referee/formats/schedule.h"

#include <stdatomic.h>

typedef struct {
    int done, expected;  /* games; 0 are expected of a league that ends by the clock */
    double seconds_left; /* negative until it is known */
    const Gate *gate;    /* NULL unless it is one */
} PlayProgress;

/* Any of them may be NULL. */
typedef struct {
    NoticeHandler *notice;
    /* Commands that were stored in the database are about to be run. */
    void (*stored_commands)(void *context, const Tournament *tournament);
    /* Play is about to begin. From now on the session looks at its interrupts. */
    void (*starting)(void *context);
    void (*began)(void *context, const Schedule *schedule, const Gate *gate);
    /* The game has been committed, and is not yet in the schedule. */
    void (*stored)(void *context, const Schedule *schedule, const GameRecord *record);
    /* Ten times a second. */
    void (*progress)(void *context, const PlayProgress *progress);
    /* An error or an interrupt has left it unfinished, and it can be resumed. */
    void (*stopped)(void *context, const Tournament *tournament);
    void *context;
} Observer;

/* Everything is borrowed. */
typedef struct {
    const char *database;
    int warm_up_ms;
    HttpTrace trace;
    /* A count. The first interrupt stops play, and the second any wait for the database's lock. */
    const atomic_int *interrupts;
    Observer observer;
} SessionOptions;

/* Something that keeps the session going, such as a tournament being played. */
typedef struct Activity {
    void (*tick)(struct Activity *activity); /* forty times a second; may be NULL */
    /* Wind up and leave soon. It may be called again meanwhile. May be NULL, for one that ends with
     * another. */
    void (*interrupt)(struct Activity *activity);
} Activity;

/* Set the options and zero the rest. Release with session_close(). */
typedef struct {
    SessionOptions options;
    Store *store;
    Claims *claims;
    AddressPolicy policy;
    Relays *relays; /* NULL unless it hosts an event */
    Error failure;  /* what session_fail() was first given */
    /* From session_start() until session_wait() returns: */
    uv_loop_t loop;
    uv_timer_t tick;
    Pool *pool;
    Writer *writer;
    LIST(Activity *) activities;
    char *program, *log_directory;
} Session;

/* Does nothing if it is open already. */
bool session_open_store(Session *session, StoreAccess access, Error *error);
/* Checks what the tournament needs of this machine, and claims its endpoints. */
bool session_prepare(Session *session, const Tournament *tournament, Error *error);
/* Prepares for the tournament, and then stores it. `rules` is NULL but for a gate. */
bool session_create(Session *session, Tournament *tournament, const GateRules *rules, Error *error);
/* The same for a stored tournament, whose settings that may change are stored again. */
bool session_reopen(Session *session, const Tournament *tournament, Error *error);

/* The pool takes its certificates and its patience with outages from this tournament. */
void session_start(Session *session, const Tournament *tournament);
void session_join(Session *session, Activity *activity);
void session_leave(Session *session, Activity *activity);
/* Runs the loop until every activity has left. */
void session_run(Session *session);
/* The same, and then stops the bots and the writer. The session may then be started again. */
void session_wait(Session *session);
/* If `error` is set, interrupts every activity, as a signal would. */
void session_fail(Session *session, const Error *error);
bool session_is_interrupted(const Session *session);

/* Sends `notice` to the observer, with this text. */
void session_tell(const Session *session, Notice notice, const char *format, ...) PRINTF_LIKE(3);
/* A database may have come from someone else, so the user hears what is about to be run. */
void session_show_commands(const Session *session, const Tournament *tournament);
void session_close(Session *session);
