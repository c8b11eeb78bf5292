#include "reports/site/standings_cache.h"

#include "reports/site/documents.h"

#include <uv.h>

#define QUICK MILLISECONDS(100)

/* Resting in proportion to the cost keeps our share of the machine small. */
enum { REST_FACTOR = 4, ENTRIES = 16 };

typedef struct {
    int tournament;
    char *json, *revision; /* NULL while the entry is unused */
    Micros cost, made_at, used_at;
    bool is_wanted;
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

/* The tournament's entry, or else the one that has gone unused the longest. Under the mutex. */
static Entry *find(StandingsCache *cache, int tournament) {
    Entry *oldest = cache->entries;
    for (Entry *entry = cache->entries; entry < cache->entries + ENTRIES; entry++) {
        if (entry->json && entry->tournament == tournament)
            return entry;
        if (entry->used_at < oldest->used_at)
            oldest = entry;
    }
    return oldest;
}

/* `body` may be NULL. */
static bool make(StandingsCache *cache, Store *store, int tournament, Text *body, Error *error) {
    Micros start = clock_steady();
    cJSON *document = document_standings(store, tournament, error);
    if (!document)
        return false;
    Micros now = clock_steady();
    Entry made = {tournament,
                  memory_check(cJSON_PrintUnformatted(document)),
                  string_copy(json_string(document, "revision")),
                  now - start,
                  now,
                  now,
                  false};
    cJSON_Delete(document);
    if (body)
        text_add(body, made.json);
    uv_mutex_lock(&cache->mutex);
    Entry *entry = find(cache, tournament), old = *entry;
    *entry = made;
    uv_mutex_unlock(&cache->mutex);
    cJSON_free(old.json);
    free(old.revision);
    return true;
}

static bool has_rested(const Entry *entry) {
    return clock_steady() - entry->made_at > REST_FACTOR * entry->cost;
}

bool standings_cache_get(StandingsCache *cache, Store *store, int tournament, const char *revision,
                         Text *body, Error *error) {
    uv_mutex_lock(&cache->mutex);
    Entry *entry = find(cache, tournament);
    bool is_fresh = string_equals(entry->revision, revision);
    bool will_do =
        entry->json && entry->tournament == tournament && (is_fresh || entry->cost > QUICK);
    if (will_do) {
        text_add(body, entry->json);
        entry->used_at = clock_steady();
        entry->is_wanted = !is_fresh;
    }
    uv_mutex_unlock(&cache->mutex);
    return will_do || make(cache, store, tournament, body, error);
}

void standings_cache_renew(StandingsCache *cache, Store *store) {
    for (Entry *entry = cache->entries; entry < cache->entries + ENTRIES; entry++) {
        uv_mutex_lock(&cache->mutex);
        bool is_due = entry->is_wanted && has_rested(entry);
        int tournament = entry->tournament;
        entry->is_wanted &= !is_due;
        uv_mutex_unlock(&cache->mutex);
        /* A failure leaves the old standings. The viewer's next request meets it, if it lasts. */
        Error error = {0};
        if (is_due)
            make(cache, store, tournament, NULL, &error);
        error_clear(&error);
    }
}

void standings_cache_free(StandingsCache *cache) {
    for (Entry *entry = cache->entries; entry < cache->entries + ENTRIES; entry++) {
        cJSON_free(entry->json);
        free(entry->revision);
    }
    uv_mutex_destroy(&cache->mutex);
    free(cache);
}
