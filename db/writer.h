/*
 * The thread that writes a running tournament. A commit can take a third of a second, and another
 * program can hold the lock for longer; the event loop must wait for neither.
 */
#pragma once

#include "db/store.h"
#include "referee/formats/schedule.h"

#include <uv.h>

typedef struct Writer Writer;

/* Called on the event loop, in the order that things happened. */
typedef struct {
    void (*stored)(void *context, GameRecord *record);
    /* A schedule that holds exactly the games reported as stored so far. One comes when asked for,
     * and after each of the organizer's actions. */
    void (*planned)(void *context, Schedule *schedule);
    void (*notice)(void *context, const char *sentence);
    /* The last call. With an error, games not yet reported were not stored. */
    void (*ended)(void *context, const Error *error);
    void *context;
} WriterHooks;

/* The store and the tournament are the writer's until it has ended, when it frees itself. */
Writer *writer_start(uv_loop_t *loop, Store *store, const Tournament *tournament,
                     const WriterHooks *hooks);
/* Borrows the record until it is reported as stored, or the writer ends. */
void writer_save(Writer *writer, GameRecord *record);
void writer_replan(Writer *writer);
/* Stores what is waiting, brings the ratings up to date, and ends. */
void writer_finish(Writer *writer);
/* Gives up waiting for the lock. */
void writer_hurry(Writer *writer);
