/*
 * The thread that uses the database while the event loop runs. A commit can take a third of a
 * second, and another program can hold the lock for longer; the loop must wait for neither.
 */
#pragma once

#include "db/store.h"
#include "referee/causes.h"

#include <uv.h>

typedef struct Writer Writer;

/* Jobs are done one at a time, in the order that they were submitted. */
typedef struct {
    void (*work)(void *context, Store *store); /* on the writer's thread */
    void (*done)(void *context);               /* afterwards, on the loop */
    void *context;
} WriterJob;

/* The store is the writer's until it is stopped. `notice` is called on the loop. */
Writer *writer_start(uv_loop_t *loop, Store *store, NoticeHandler *notice, void *context);
/* From any thread. */
void writer_submit(Writer *writer, WriterJob job);
/* From now on a job does not wait for another program's lock, but fails. */
void writer_hurry(Writer *writer);
/* Every job must be done. The writer frees itself on the loop's next turn. */
void writer_stop(Writer *writer);
