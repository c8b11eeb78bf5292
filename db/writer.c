#include "db/writer.h"

#include "db/actions.h"
#include "db/games.h"
#include "db/leaderboard.h"
#include "db/schedules.h"
#include "referee/formats/schedule.h"

/* Games that end this close together share a commit, and so its cost. */
#define COMMIT_INTERVAL MILLISECONDS(75)
#define WAKE_INTERVAL MILLISECONDS(200)
#define RATING_INTERVAL SECONDS(2)

enum { BLOCKED_AFTER_MS = 2000, RATING_REST_FACTOR = 50 };

typedef struct {
    enum { NEWS_STORED, NEWS_PLANNED, NEWS_NOTICE, NEWS_ENDED } kind;
    void *subject;
} News;

typedef LIST(News) NewsList;

typedef struct {
    LIST(GameRecord *) records;
    bool replan, finish;
} Orders;

struct Writer {
    uv_async_t bell; /* first, so that freeing it frees the Writer */
    uv_thread_t thread;
    WriterHooks hooks;
    /* The thread's own: */
    Store *store;
    const Tournament *tournament;
    Error error;
    bool ratings_are_stale;
    int64_t last_action;
    Micros next_commit_at, next_rating_at;
    /* Under the mutex: */
    uv_mutex_t mutex;
    uv_cond_t wake;
    Orders orders;
    NewsList news;
    bool in_a_hurry;
};

static void post(Writer *writer, News news) {
    uv_mutex_lock(&writer->mutex);
    LIST_PUSH(&writer->news, news);
    uv_mutex_unlock(&writer->mutex);
    uv_async_send(&writer->bell);
}

static bool keep_waiting(void *context, int waited_ms) {
    Writer *writer = context;
    if (waited_ms == BLOCKED_AFTER_MS)
        post(writer,
             (News){NEWS_NOTICE, string_copy("another program holds the database's write lock; "
                                             "finished games wait until it lets go")});
    uv_mutex_lock(&writer->mutex);
    bool patient = !writer->in_a_hurry;
    uv_mutex_unlock(&writer->mutex);
    return patient;
}

static Orders await_orders(Writer *writer) {
    Orders *waiting = &writer->orders;
    Micros idle_until = clock_steady() + WAKE_INTERVAL;
    uv_mutex_lock(&writer->mutex);
    while (!waiting->replan && !waiting->finish) {
        Micros left =
            (waiting->records.count ? writer->next_commit_at : idle_until) - clock_steady();
        if (left <= 0)
            break;
        uv_cond_timedwait(&writer->wake, &writer->mutex, (uint64_t)left * 1000);
    }
    Orders orders = *waiting;
    *waiting = (Orders){0};
    uv_mutex_unlock(&writer->mutex);
    return orders;
}

static void save(Writer *writer, const Orders *orders) {
    writer->next_commit_at = clock_steady() + COMMIT_INTERVAL;
    if (!games_save(writer->store, writer->tournament, orders->records.items, orders->records.count,
                    &writer->error))
        return;
    writer->ratings_are_stale = true;
    FOR_EACH (GameRecord *, record, &orders->records)
        post(writer, (News){NEWS_STORED, *record});
}

static void rate(Writer *writer) {
    Micros start = clock_steady();
    if (!tournament_is_casual(writer->tournament))
        leaderboard_refresh(writer->store, writer->tournament->id, &writer->error);
    writer->ratings_are_stale = false;
    /* The cost grows with the tournament; resting in proportion keeps its share small. */
    writer->next_rating_at =
        clock_steady() + GREATER(RATING_INTERVAL, RATING_REST_FACTOR * (clock_steady() - start));
}

static void plan(Writer *writer) {
    Schedule *schedule = schedules_plan(writer->store, writer->tournament->id, &writer->error);
    if (schedule)
        post(writer, (News){NEWS_PLANNED, schedule});
}

/* True if another `kings` has changed the tournament. */
static bool poll_actions(Writer *writer) {
    Strings sentences = {0};
    actions_since(writer->store, writer->tournament->id, &writer->last_action, &sentences,
                  &writer->error);
    FOR_EACH (char *, sentence, &sentences)
        post(writer, (News){NEWS_NOTICE, string_format("organizer: %s", *sentence)});
    bool changed = sentences.count > 0;
    writer->ratings_are_stale |= changed;
    strings_free(&sentences);
    return changed;
}

static void work(void *context) {
    Writer *writer = context;
    for (bool finished = false; !finished && !writer->error.kind;) {
        Orders orders = await_orders(writer);
        finished = orders.finish;
        if (orders.records.count > 0)
            save(writer, &orders);
        if (!writer->error.kind && !finished && (poll_actions(writer) || orders.replan))
            plan(writer);
        if (!writer->error.kind && writer->ratings_are_stale &&
            (finished || clock_steady() > writer->next_rating_at))
            rate(writer);
        /* Also between commits, so that a lost file stops a run whose games are slow. */
        store_check_file(writer->store, &writer->error);
        free(orders.records.items);
    }
    post(writer, (News){NEWS_ENDED, NULL});
}

static void free_writer(uv_handle_t *bell) {
    free(bell);
}

static void end(Writer *writer) {
    uv_thread_join(&writer->thread);
    store_on_busy(writer->store, NULL, NULL);
    writer->hooks.ended(writer->hooks.context, &writer->error);
    error_clear(&writer->error);
    free(writer->orders.records.items);
    uv_cond_destroy(&writer->wake);
    uv_mutex_destroy(&writer->mutex);
    uv_close((uv_handle_t *)&writer->bell, free_writer);
}

static void on_bell(uv_async_t *bell) {
    Writer *writer = (Writer *)bell;
    const WriterHooks *hooks = &writer->hooks;
    uv_mutex_lock(&writer->mutex);
    NewsList all = writer->news;
    writer->news = (NewsList){0};
    uv_mutex_unlock(&writer->mutex);
    FOR_EACH (const News, news, &all) {
        if (news->kind == NEWS_STORED)
            hooks->stored(hooks->context, news->subject);
        else if (news->kind == NEWS_PLANNED)
            hooks->planned(hooks->context, news->subject);
        else if (news->kind == NEWS_NOTICE)
            hooks->notice(hooks->context, news->subject);
        else
            end(writer);
        if (news->kind == NEWS_NOTICE)
            free(news->subject);
    }
    free(all.items);
}

Writer *writer_start(uv_loop_t *loop, Store *store, const Tournament *tournament,
                     const WriterHooks *hooks) {
    Writer *writer = NEW(Writer);
    *writer = (Writer){.hooks = *hooks,
                       .store = store,
                       .tournament = tournament,
                       .ratings_are_stale = true,
                       .last_action = tournament->last_action};
    store_on_busy(store, keep_waiting, writer);
    bool started = uv_async_init(loop, &writer->bell, on_bell) == 0 &&
                   uv_mutex_init(&writer->mutex) == 0 && uv_cond_init(&writer->wake) == 0 &&
                   uv_thread_create(&writer->thread, work, writer) == 0;
    return memory_check(started ? writer : NULL);
}

void writer_save(Writer *writer, GameRecord *record) {
    uv_mutex_lock(&writer->mutex);
    LIST_PUSH(&writer->orders.records, record);
    if (writer->orders.records.count == 1)
        uv_cond_signal(&writer->wake);
    uv_mutex_unlock(&writer->mutex);
}

static void raise_flag(Writer *writer, bool *flag) {
    uv_mutex_lock(&writer->mutex);
    *flag = true;
    uv_cond_signal(&writer->wake);
    uv_mutex_unlock(&writer->mutex);
}

void writer_replan(Writer *writer) {
    raise_flag(writer, &writer->orders.replan);
}

void writer_finish(Writer *writer) {
    raise_flag(writer, &writer->orders.finish);
}

void writer_hurry(Writer *writer) {
    raise_flag(writer, &writer->in_a_hurry);
}
