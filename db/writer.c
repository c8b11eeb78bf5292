#include "db/writer.h"

#include "base/memory.h"

#include <assert.h>
#include <stdatomic.h>

enum { BLOCKED_AFTER_MS = 2000 };

typedef LIST(WriterJob) Jobs;

struct Writer {
    uv_async_t bell; /* first, so that freeing it frees the Writer */
    uv_thread_t thread;
    Store *store;
    NoticeHandler *notice;
    void *context;
    atomic_bool is_blocked, is_in_a_hurry;
    uv_mutex_t mutex; /* over the rest */
    uv_cond_t wake;
    Jobs waiting, worked;
    bool is_stopping;
};

static bool keep_waiting(void *context, int waited_ms) {
    Writer *writer = context;
    if (waited_ms == BLOCKED_AFTER_MS) {
        writer->is_blocked = true;
        uv_async_send(&writer->bell);
    }
    return !writer->is_in_a_hurry;
}

/* Empty only when the writer is to stop. */
static Jobs await_jobs(Writer *writer) {
    uv_mutex_lock(&writer->mutex);
    while (writer->waiting.count == 0 && !writer->is_stopping)
        uv_cond_wait(&writer->wake, &writer->mutex);
    Jobs jobs = writer->waiting;
    writer->waiting = (Jobs){0};
    uv_mutex_unlock(&writer->mutex);
    return jobs;
}

static void work(void *context) {
    Writer *writer = context;
    for (Jobs jobs; (jobs = await_jobs(writer)).count > 0; free(jobs.items)) {
        FOR_EACH (const WriterJob, job, &jobs) {
            job->work(job->context, writer->store);
            uv_mutex_lock(&writer->mutex);
            LIST_PUSH(&writer->worked, *job);
            uv_mutex_unlock(&writer->mutex);
            uv_async_send(&writer->bell);
        }
    }
}

static void on_bell(uv_async_t *bell) {
    Writer *writer = (Writer *)bell;
    if (atomic_exchange(&writer->is_blocked, false) && writer->notice)
        writer->notice(writer->context, &(Notice){"another program holds the database's write "
                                                  "lock; finished games wait until it lets go"});
    uv_mutex_lock(&writer->mutex);
    Jobs jobs = writer->worked;
    writer->worked = (Jobs){0};
    uv_mutex_unlock(&writer->mutex);
    FOR_EACH (const WriterJob, job, &jobs)
        job->done(job->context);
    free(jobs.items);
}

Writer *writer_start(uv_loop_t *loop, Store *store, NoticeHandler *notice, void *context) {
    Writer *writer = NEW(Writer);
    *writer = (Writer){.store = store, .notice = notice, .context = context};
    store_on_busy(store, keep_waiting, writer);
    bool started = uv_async_init(loop, &writer->bell, on_bell) == 0 &&
                   uv_mutex_init(&writer->mutex) == 0 && uv_cond_init(&writer->wake) == 0 &&
                   uv_thread_create(&writer->thread, work, writer) == 0;
    return memory_check(started ? writer : NULL);
}

void writer_submit(Writer *writer, WriterJob job) {
    uv_mutex_lock(&writer->mutex);
    LIST_PUSH(&writer->waiting, job);
    uv_cond_signal(&writer->wake);
    uv_mutex_unlock(&writer->mutex);
}

void writer_hurry(Writer *writer) {
    writer->is_in_a_hurry = true;
}

static void free_writer(uv_handle_t *bell) {
    free(bell);
}

void writer_stop(Writer *writer) {
    uv_mutex_lock(&writer->mutex);
    assert(writer->waiting.count == 0 && writer->worked.count == 0);
    writer->is_stopping = true;
    uv_cond_signal(&writer->wake);
    uv_mutex_unlock(&writer->mutex);
    uv_thread_join(&writer->thread);
    store_on_busy(writer->store, NULL, NULL);
    uv_cond_destroy(&writer->wake);
    uv_mutex_destroy(&writer->mutex);
    uv_close((uv_handle_t *)&writer->bell, free_writer);
}
