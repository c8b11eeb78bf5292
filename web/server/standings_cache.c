#include "web/server/standings_cache.h"

#include "web/server/documents.h"

#include <uv.h>

#define QUICK MILLISECONDS(100)

/* Resting in proportion to the cost keeps our share of the machine small. */
enum { REST_FACTOR = 4, ENTRIES = 16 };
/* Past either, standings are expected to be slow. */
enum { MANY_GAMES = 20000, MANY_BOTS = 200 };

typedef struct {
    bool is_used, is_wanted, has_failed;
    int tournament;
    char *json, *revision; /* NULL until they are first made */
    Micros cost, made_at, used_at;
} Entry;

struct StandingsCache {
    uv_mutex_t mutex;
    Entry entries[ENTRIES];
};

StandingsCache *standings_cache_new(void) {
    StandingsCache *cache = NEW(StandingsCache);
    uv_mutex_init(&cache->mutex);
    return cache;
}

static void forget(Entry *entry) {
    cJSON_free(entry->json);
    free(entry->revision);
}

/* The tournament's entry, if need be in place of the one unused the longest. Under the mutex. */
static Entry *claim(StandingsCache *cache, int tournament) {
    Entry *oldest = cache->entries;
    for (Entry *entry = cache->entries; entry < cache->entries + ENTRIES; entry++) {
        if (entry->is_used && entry->tournament == tournament)
            return entry;
        if (entry->used_at < oldest->used_at)
            oldest = entry;
    }
    forget(oldest);
    *oldest = (Entry){.is_used = true, .tournament = tournament, .used_at = clock_steady()};
    return oldest;
}

/* `body` may be NULL. A failure leaves the old standings. */
static bool make(StandingsCache *cache, Store *store, int tournament, Text *body, Error *error) {
    Micros start = clock_steady();
    cJSON *document = document_standings(store, tournament, error);
    char *json = document ? memory_check(cJSON_PrintUnformatted(document)) : NULL;
    if (body && json)
        text_add(body, json);
    uv_mutex_lock(&cache->mutex);
    Entry *entry = claim(cache, tournament);
    if (json) {
        forget(entry);
        entry->json = json;
        entry->revision = string_copy(json_string(document, "revision"));
    }
    entry->has_failed = !json;
    entry->is_wanted = false;
    entry->made_at = clock_steady();
    entry->cost = entry->made_at - start;
    uv_mutex_unlock(&cache->mutex);
    cJSON_Delete(document);
    return json != NULL;
}

static bool is_large(const Archive *archive, int tournament) {
    const ArchivedTournament *own = tournament ? &archive->tournaments.items[tournament] : NULL;
    return (own ? own->games : archive->games.count) > MANY_GAMES ||
           (own ? own->entrants.count : archive->labels.list.count) > MANY_BOTS;
}

bool standings_cache_get(StandingsCache *cache, const Archive *archive, int tournament, Text *body,
                         Error *error) {
    uv_mutex_lock(&cache->mutex);
    Entry *entry = claim(cache, tournament);
    bool is_fresh = string_equals(entry->revision, archive->revision);
    bool is_slow = entry->made_at ? entry->cost > QUICK : is_large(archive, tournament);
    bool will_do = entry->json && (is_fresh || is_slow);
    if (will_do)
        text_add(body, entry->json);
    else if (is_slow && entry->has_failed)
        error_set(error, ERROR_SYSTEM, "the standings could not be worked out");
    entry->used_at = clock_steady();
    entry->is_wanted = is_slow && !is_fresh;
    uv_mutex_unlock(&cache->mutex);
    return will_do || (!is_slow && make(cache, archive->store, tournament, body, error));
}

void standings_cache_prepare(StandingsCache *cache, const Archive *archive, int tournament) {
    uv_mutex_lock(&cache->mutex);
    claim(cache, tournament)->is_wanted = is_large(archive, tournament);
    uv_mutex_unlock(&cache->mutex);
}

static bool is_due(const Entry *entry) {
    return entry->is_wanted && clock_steady() - entry->made_at > REST_FACTOR * entry->cost;
}

bool standings_cache_renew(StandingsCache *cache, Store *store) {
    uv_mutex_lock(&cache->mutex);
    const Entry *stalest = NULL;
    for (const Entry *entry = cache->entries; entry < cache->entries + ENTRIES; entry++)
        if (is_due(entry) && (!stalest || entry->made_at < stalest->made_at))
            stalest = entry;
    int tournament = stalest ? stalest->tournament : 0;
    uv_mutex_unlock(&cache->mutex);
    Error error = {0};
    if (stalest)
        make(cache, store, tournament, NULL, &error);
    error_clear(&error);
    return stalest != NULL;
}

void standings_cache_free(StandingsCache *cache) {
    for (Entry *entry = cache->entries; entry < cache->entries + ENTRIES; entry++)
        forget(entry);
    uv_mutex_destroy(&cache->mutex);
    free(cache);
}
