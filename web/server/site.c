/*
 * The server's thread only puts requests in a queue. The site's own thread takes all that have
 * arrived, looks at the database, and answers them, so no answer is older than its request.
 *
 * Many viewers ask the same questions. Each question has an entry in a cache, with the last
 * response and the requests that wait for a new one. Every change to the database begins a new
 * epoch, and a response is good for the epoch in which it was made. So each is made once, whoever
 * asks. After making one, the thread turns to the queue again.
 *
 * Standings are the exception, since they take time in proportion to the games. Slow ones are made
 * by a background job, with a store of its own, and meanwhile the previous ones are served. A
 * ladder's points cannot wait for that, so they are read afresh and joined to the previous count of
 * its games.
 *
 * Between answers, the same thread moves the live boards on (live.c).
 *
 * The site follows the database's name, not its file. A file that is moved, deleted or replaced is
 * let go, and whatever has the name next is shown.
 */
#include "web/server/site.h"

#include "referee/causes.h"
#include "web/server/api.h"
#include "web/server/live.h"
#include "web/server/page.h"

#include <assert.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <uv.h>

#define SLOW MILLISECONDS(100)
/* A request for a long list of games lets later requests go first, for this long a game. */
#define YIELD_PER_GAME MILLISECONDS(100)

enum {
    MAX_ENTRIES = 1024,
    MAX_CACHED_BYTES = 16 << 20,
    /* Slow work is followed by a rest this many times as long, to leave the machine to the bots. */
    REST_FACTOR = 4,
    /* Past either, standings that have not been timed yet are taken to be slow. */
    MANY_GAMES = 20000,
    MANY_BOTS = 200,
    /* Past either, a ladder's games are counted in the background. */
    LARGE_LADDER_GAMES = 5000,
    LARGE_LADDER_TEAMS = 64,
};

typedef LIST(HttpRequest *) Requests;

typedef struct {
    cJSON *question;
    char *key;              /* the question as text */
    HttpResponse *response; /* NULL until it is first made */
    int64_t epoch;          /* of the response; 0 if that only reports a failure */
    LadderCount count;      /* behind the response, if that is a ladder's standings */
    int64_t points_epoch;   /* of the ladder's points in the response */
    Requests waiting;
    bool is_wanted; /* someone has asked since the response went out of date */
    bool is_slow;
    Micros due_at, rest_until, used_at;
} CacheEntry;

/* The making of one response. */
typedef struct {
    CacheEntry
        *entry; /* NULL for no job; it stays wanted, and so in the cache, until the job ends */
    int64_t epoch;
    HttpResponse *response;
    LadderCount count;
    bool has_failed;
    Micros cost; /* in CPU time, so that a busy machine does not make small standings trail */
} Job;

struct Site {
    SiteOptions options;
    uv_thread_t thread, job_thread;
    /* The mutex guards these. */
    uv_mutex_t mutex;
    uv_cond_t has_news;
    Requests arrivals;
    bool job_is_done, is_closing;
    /* The rest belongs to the site's thread. */
    Publisher publisher; /* its store is NULL while there is no database to show */
    Micros reopen_at;
    char *fingerprint;
    int64_t epoch, first_epoch; /* the second began when this file was opened */
    LIST(CacheEntry *) entries;
    Job job; /* the one in the background */
    Live live;
};

/* The cache */

static bool asks_for_standings(const CacheEntry *entry) {
    return string_equals(json_string(entry->question, "path"), "/api/standings");
}

static bool looks_slow(Site *site, const CacheEntry *entry) {
    Store *store = site->publisher.store;
    if (!store || !asks_for_standings(entry))
        return false;
    const char *name = json_string(entry->question, "tournament");
    Error ignored = {0}; /* making the response will meet it again */
    int64_t id = *name ? statistics_find_tournament(store, name, &ignored) : 0;
    error_clear(&ignored);
    return (id || !*name) && statistics_exceed(store, id, MANY_GAMES, MANY_BOTS);
}

/* Takes over the question. Its entry is wanted from now on, unless the response is up to date. */
static CacheEntry *ask(Site *site, cJSON *question) {
    char *key = memory_check(cJSON_PrintUnformatted(question));
    CacheEntry *entry = NULL;
    for (int i = 0; i < site->entries.count && !entry; i++)
        if (strcmp(site->entries.items[i]->key, key) == 0)
            entry = site->entries.items[i];
    if (entry) {
        cJSON_Delete(question);
        cJSON_free(key);
    } else {
        entry = NEW(CacheEntry);
        *entry = (CacheEntry){.question = question, .key = key};
        entry->is_slow = looks_slow(site, entry);
        LIST_PUSH(&site->entries, entry);
    }
    entry->used_at = clock_steady();
    if (!entry->is_wanted && entry->epoch != site->epoch) {
        entry->is_wanted = true;
        entry->due_at = entry->used_at + YIELD_PER_GAME * api_extra_games(entry->question);
    }
    return entry;
}

static void free_entry(CacheEntry *entry) {
    assert(entry->waiting.count == 0);
    cJSON_Delete(entry->question);
    cJSON_free(entry->key);
    http_response_release(entry->response);
    ladder_count_free(&entry->count);
    free(entry->waiting.items);
    free(entry);
}

/* Drops the least recently used entries that nobody wants, until the cache is within its limits. */
static void trim_cache(Site *site) {
    for (;;) {
        CacheEntry **oldest = NULL;
        size_t bytes = 0, count = 0;
        FOR_EACH (CacheEntry *, place, &site->entries) {
            CacheEntry *entry = *place;
            if (entry->is_wanted || !entry->response)
                continue;
            count++;
            bytes += strlen(entry->key) + http_response_length(entry->response);
            if (!oldest || entry->used_at < (*oldest)->used_at)
                oldest = place;
        }
        if (!oldest || (count <= MAX_ENTRIES && bytes <= MAX_CACHED_BYTES))
            return;
        free_entry(*oldest);
        *oldest = site->entries.items[--site->entries.count];
    }
}

/* Following the database */

static bool open_database(Site *site, Error *error) {
    Micros start = clock_steady();
    store_close(site->publisher.store);
    site->publisher = publisher_open(site->options.path, site->options.shows_replies, error);
    site->publisher.shows_logs = site->options.shows_logs;
    site->publisher.hosted = site->options.hosted;
    /* Opening an older format copies the whole file. */
    site->reopen_at = clock_steady() + REST_FACTOR * (clock_steady() - start);
    site->first_epoch = ++site->epoch;
    FOR_EACH (CacheEntry *, place, &site->entries) {
        CacheEntry *entry = *place;
        http_response_release(entry->response);
        entry->response = NULL;
        ladder_count_free(&entry->count);
        entry->rest_until = 0;
        entry->is_slow = looks_slow(site, entry);
    }
    return site->publisher.store != NULL;
}

static void follow_database(Site *site) {
    bool was_open = site->publisher.store != NULL;
    StoreState state = was_open ? store_state(site->publisher.store) : STORE_OUTDATED;
    Error error = {0};
    if (state == STORE_LOST)
        live_close(&site->live);
    if (state == STORE_LOST || (state == STORE_OUTDATED && clock_steady() >= site->reopen_at)) {
        bool is_open = open_database(site, &error);
        if (is_open != was_open && site->options.on_availability)
            site->options.on_availability(site->options.path, is_open ? NULL : &error);
    }
    if (site->publisher.store) {
        char *fingerprint = statistics_fingerprint(site->publisher.store, &error);
        if (error.kind || !string_equals(fingerprint, site->fingerprint))
            site->epoch++;
        free(site->fingerprint);
        site->fingerprint = fingerprint;
    }
    error_clear(&error);
}

/* Making responses */

static void run_job(Job *job, Publisher from) {
    Micros start = clock_of_thread();
    from.count = &job->count;
    job->response = api_answer(from, job->entry->question, &job->has_failed);
    job->cost = clock_of_thread() - start;
}

static void run_background_job(void *context) {
    Site *site = context;
    Error ignored = {0}; /* without a store, the response says that there is no database */
    Micros start = clock_of_thread();
    Publisher from = publisher_open(site->options.path, site->options.shows_replies, &ignored);
    run_job(&site->job, from);
    store_close(from.store);
    error_clear(&ignored);
    site->job.cost = clock_of_thread() - start;
    uv_mutex_lock(&site->mutex);
    site->job_is_done = true;
    uv_cond_signal(&site->has_news);
    uv_mutex_unlock(&site->mutex);
}

/* Puts the current points into a ladder's old standings. If that fails, the old ones stay. */
static void update_points(Site *site, CacheEntry *entry) {
    Publisher from = site->publisher;
    from.count = &entry->count;
    bool has_failed = false;
    HttpResponse *response = api_answer(from, entry->question, &has_failed);
    http_response_release(has_failed ? response : entry->response);
    if (!has_failed)
        entry->response = response;
    entry->points_epoch = site->epoch;
}

static void respond(Site *site, CacheEntry *entry, HttpRequest *request) {
    if (entry->count.revision && entry->points_epoch != site->epoch)
        update_points(site, entry);
    http_respond(request, http_response_share(entry->response));
}

static bool was_slow(const CacheEntry *entry, Micros cost) {
    const Standings *ladder = &entry->count.leaderboard.standings;
    if (entry->count.revision)
        return ladder->games > LARGE_LADDER_GAMES || ladder->rows.count > LARGE_LADDER_TEAMS;
    return asks_for_standings(entry) && cost > SLOW;
}

static void finish_job(Site *site, Job *job) {
    CacheEntry *entry = job->entry;
    assert(entry->is_wanted);
    job->entry = NULL;
    if (job->epoch < site->first_epoch) { /* it may have read the previous file */
        http_response_release(job->response);
        ladder_count_free(&job->count);
        return;
    }
    /* Old standings are better than an error. */
    bool keeps_old = job->has_failed && entry->is_slow && entry->response;
    http_response_release(keeps_old ? job->response : entry->response);
    ladder_count_free(keeps_old ? &job->count : &entry->count);
    if (!keeps_old) {
        entry->response = job->response;
        entry->count = job->count;
        entry->points_epoch = job->epoch;
    }
    entry->epoch = job->has_failed ? 0 : job->epoch;
    entry->is_wanted = false;
    entry->is_slow = was_slow(entry, job->cost);
    entry->rest_until = clock_steady() + REST_FACTOR * job->cost;
    while (entry->waiting.count > 0)
        respond(site, entry, entry->waiting.items[--entry->waiting.count]);
    trim_cache(site);
}

/* The wanted entry, among the slow ones or among the others, that has been due the longest. */
static CacheEntry *next_entry(Site *site, bool is_slow) {
    CacheEntry *next = NULL;
    Micros now = clock_steady();
    FOR_EACH (CacheEntry *, place, &site->entries) {
        CacheEntry *entry = *place;
        assert(entry);
        bool is_ready = entry != site->job.entry && (!is_slow || now >= entry->rest_until);
        if (entry->is_wanted && entry->is_slow == is_slow && is_ready &&
            (!next || entry->due_at < next->due_at))
            next = entry;
    }
    return next;
}

/* Keeps the background busy, and makes one quick response. False if none was wanted. */
static bool work(Site *site) {
    CacheEntry *slow = site->job.entry ? NULL : next_entry(site, true);
    if (slow) {
        site->job = (Job){.entry = slow, .epoch = site->epoch};
        if (uv_thread_create(&site->job_thread, run_background_job, site) != 0)
            site->job.entry = NULL; /* it is tried again on the next turn */
    }
    Job job = {.entry = next_entry(site, false), .epoch = site->epoch};
    if (!job.entry)
        return false;
    run_job(&job, site->publisher);
    finish_job(site, &job);
    return true;
}

/* Requests */

static void admit(Site *site, HttpRequest *request) {
    /* The page is not shared, since each copy has its own nonce. Without a database it is sent all
     * the same: it says what is wrong, and recovers by itself. */
    if (string_equals(http_request_path(request), "/")) {
        Text html = {0};
        page_write(NULL, &html);
        int status = site->publisher.store ? HTTP_OK : HTTP_UNAVAILABLE;
        http_respond(request, http_response_new(status, "text/html; charset=utf-8", &html));
        return;
    }
    CacheEntry *entry = ask(site, api_question(request));
    if (entry->response && (entry->epoch == site->epoch || entry->is_slow))
        respond(site, entry, request);
    else
        LIST_PUSH(&entry->waiting, request);
}

static void run_site(void *context) {
    Site *site = context;
    for (bool is_busy = true, is_closing = false; !is_closing;
         is_busy = !is_closing && work(site)) {
        Micros rest = live_tend(&site->live, site->publisher.store);
        uv_mutex_lock(&site->mutex);
        if (!is_busy && site->arrivals.count == 0 && !site->job_is_done && !site->is_closing)
            (void)uv_cond_timedwait(&site->has_news, &site->mutex, (uint64_t)rest * 1000);
        Requests arrivals = site->arrivals;
        bool job_is_done = site->job_is_done;
        is_closing = site->is_closing;
        site->arrivals = (Requests){0};
        site->job_is_done = false;
        uv_mutex_unlock(&site->mutex);

        follow_database(site);
        if (site->job.entry && (job_is_done || is_closing)) {
            uv_thread_join(&site->job_thread);
            finish_job(site, &site->job);
        }
        FOR_EACH (HttpRequest *, request, &arrivals) {
            if (string_equals(http_request_path(*request), "/api/live"))
                live_admit(&site->live, site->publisher.store, *request);
            else
                admit(site, *request);
        }
        free(arrivals.items);
    }
}

/* DNS rebinding: another site can point its own name at 127.0.0.1, and so read a private page
 * through the browser. So on loopback, the Host header must be localhost or a numeric address. */
static bool allows_host(const char *own, const char *host) {
    bool is_private =
        string_after(own, "127.") || string_equals(own, "localhost") || string_equals(own, "::1");
    if (!is_private || !host || *host == '[')
        return true;
    size_t length = strcspn(host, ":");
    return strspn(host, "0123456789.") == length ||
           (length == strlen("localhost") && string_after(host, "localhost"));
}

void site_handle(void *context, HttpRequest *request) {
    Site *site = context;
    const char *method = http_request_method(request);
    if (!string_equals(method, "GET") && !string_equals(method, "HEAD")) {
        http_refuse_method(request);
    } else if (!allows_host(site->options.host, http_request_header(request, "Host"))) {
        Error error = {0};
        error_because(&error, ERROR_INPUT, CAUSE_PRIVATE_PAGE,
                      "this page is private: open it as localhost");
        char *message = site->options.explain(&error);
        http_respond(request, api_refusal(HTTP_FORBIDDEN, message));
        free(message);
        error_clear(&error);
    } else {
        uv_mutex_lock(&site->mutex);
        LIST_PUSH(&site->arrivals, request);
        uv_cond_signal(&site->has_news);
        uv_mutex_unlock(&site->mutex);
    }
}

/* Opening and closing */

/* Leaves a database that is there alone, since it may be read-only, or of an older format. */
static bool find_database(const SiteOptions *options, Error *error) {
    struct stat file = {0};
    bool is_missing = stat(options->path, &file) != 0 && errno == ENOENT;
    if (options->may_create && file.st_size == 0)
        store_close(store_open(options->path, STORE_CREATE, error));
    else if (is_missing)
        error_because(error, ERROR_INPUT, CAUSE_NOTHING_TO_SERVE, "there is no database %s",
                      options->path);
    return !error->kind;
}

/* The page opens on the latest tournament, so its standings are begun before anyone asks. */
static void ask_for_latest_standings(Site *site, Error *error) {
    cJSON *tournaments = document_tournaments(site->publisher, 0, error);
    if (tournaments->child) {
        cJSON *question = cJSON_CreateObject();
        json_add_string(question, "path", "/api/standings");
        json_add_string(question, "tournament", json_string(tournaments->child, "name"));
        ask(site, question);
    }
    cJSON_Delete(tournaments);
}

static void free_site(Site *site) {
    assert(site->arrivals.count == 0);
    FOR_EACH (CacheEntry *, entry, &site->entries)
        free_entry(*entry);
    free(site->entries.items);
    live_close(&site->live);
    free(site->fingerprint);
    store_close(site->publisher.store);
    uv_cond_destroy(&site->has_news);
    uv_mutex_destroy(&site->mutex);
    free(site);
}

Site *site_open(const SiteOptions *options, Error *error) {
    Site *site = NEW(Site);
    site->options = *options;
    uv_mutex_init(&site->mutex);
    uv_cond_init(&site->has_news);
    if (find_database(options, error) && open_database(site, error))
        ask_for_latest_standings(site, error);
    if (!error->kind && uv_thread_create(&site->thread, run_site, site) != 0)
        error_set(error, ERROR_SYSTEM, "cannot start a thread for the web page");
    if (!error->kind)
        return site;
    free_site(site);
    return NULL;
}

void site_close(Site *site) {
    if (!site)
        return;
    uv_mutex_lock(&site->mutex);
    site->is_closing = true;
    uv_cond_signal(&site->has_news);
    uv_mutex_unlock(&site->mutex);
    uv_thread_join(&site->thread);
    free_site(site);
}
