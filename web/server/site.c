#include "web/server/site.h"

#include "base/memory.h"

/* Opening an older format copies it. Resting in proportion keeps our share of the machine small. */
enum { REST_FACTOR = 4 };

static Store *open_store(const char *path, Error *error) {
    Store *store = store_open(path, STORE_READ, error);
    if (!store || archive_prepare_store(store, error))
        return store;
    store_close(store);
    return NULL;
}

bool site_open(Site *site, Error *error) {
    Micros start = clock_steady();
    site->standings = standings_cache_new();
    site->archive =
        (Archive){.store = open_store(site->path, error), .shows_replies = site->shows_replies};
    if (site->archive.store)
        site->spare = open_store(site->path, error);
    bool is_open = site->spare && archive_refresh(&site->archive, error);
    int newest = GREATER(site->archive.tournaments.count - 1, 0); /* the page opens on it */
    if (is_open)
        standings_cache_prepare(site->standings, &site->archive, newest);
    else
        site_close(site);
    site->rest_until = clock_steady() + REST_FACTOR * (clock_steady() - start);
    return is_open;
}

static bool needs_opening(const Site *site) {
    if (!site->archive.store)
        return clock_steady() >= site->rest_until;
    StoreState own = store_state(site->archive.store), spare = store_state(site->spare);
    if (own == STORE_LOST || spare == STORE_LOST)
        return true;
    return (own == STORE_OUTDATED || spare == STORE_OUTDATED) && clock_steady() >= site->rest_until;
}

void site_follow(Site *site, Error *error) {
    pthread_mutex_lock(&site->mutex);
    if (needs_opening(site)) {
        site_close(site);
        site_open(site, error);
    }
    pthread_mutex_unlock(&site->mutex);
}

void site_close(Site *site) {
    if (site->standings)
        standings_cache_free(site->standings);
    archive_free(&site->archive);
    store_close(site->archive.store);
    store_close(site->spare);
    site->standings = NULL;
    site->archive = (Archive){0};
    site->spare = NULL;
}
