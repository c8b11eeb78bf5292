#include "base/batch.h"

#include "base/clock.h"
#include "base/memory.h"

#include <assert.h>
#include <stdatomic.h>
#include <uv.h>

#define REPORT_INTERVAL MILLISECONDS(100)

/* Quick jobs are handed out several at a time, so that threads do not fight over the counter. */
enum { CHUNKS_PER_THREAD = 256, LARGEST_CHUNK = 32 };

typedef struct {
    const Batch *batch;
    atomic_int next_job;
    atomic_bool stopped;
} Queue;

typedef struct {
    Queue *queue;
    int number;
    uv_thread_t thread;
} Worker;

static void work(void *context) {
    const Worker *worker = context;
    Queue *queue = worker->queue;
    const Batch *batch = queue->batch;
    int chunk = GREATER(1, LESSER(batch->jobs / batch->threads / CHUNKS_PER_THREAD, LARGEST_CHUNK));
    Micros reported_at = clock_steady();
    while (!queue->stopped) {
        int first = atomic_fetch_add(&queue->next_job, chunk);
        if (first >= batch->jobs)
            break;
        for (int job = first; job < LESSER(first + chunk, batch->jobs); job++)
            batch->work(batch->context, worker->number, job);
        if (worker->number == 0 && batch->report &&
            clock_steady() - reported_at > REPORT_INTERVAL) {
            reported_at = clock_steady();
            queue->stopped = !batch->report(batch->context, first + 1);
        }
    }
}

bool batch_run(const Batch *batch) {
    assert(batch->threads > 0);
    Queue queue = {.batch = batch};
    Worker *workers = NEW_ARRAY(Worker, batch->threads);
    for (int i = 0; i < batch->threads; i++)
        workers[i] = (Worker){.queue = &queue, .number = i};
    /* If the system grants fewer threads, those there are do all the work. */
    int started = 1;
    while (started < batch->threads &&
           uv_thread_create(&workers[started].thread, work, &workers[started]) == 0)
        started++;
    work(&workers[0]);
    for (int i = 1; i < started; i++)
        uv_thread_join(&workers[i].thread);
    free(workers);
    return !queue.stopped;
}
