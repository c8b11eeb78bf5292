/*
 * Each beat's events are made once and written to every watcher. A watcher who cannot take them is
 * dropped. A browser then asks again by itself, and is told how the boards stand.
 */
#include "web/server/live.h"

#include "db/statistics.h"
#include "web/server/api.h"

/* Only a write shows that a watcher has gone, and a proxy closes a stream that stays silent. */
enum { MOST_SILENT_BEATS = 25 };

struct Broadcast {
    char *name;
    int64_t tournament;
    Boards *boards;
    LIST(HttpRequest *) watchers;
    int silent_beats;
};

/* 0 if there is none, or it is hidden, or the database cannot be read. */
static int64_t find_tournament(Store *store, const char *name) {
    Error ignored = {0};
    int64_t id = store ? statistics_find_tournament(store, name, &ignored) : 0;
    error_clear(&ignored);
    return id;
}

static Broadcast *find_broadcast(Live *live, const char *name, int64_t tournament) {
    FOR_EACH (Broadcast *, broadcast, &live->broadcasts)
        if ((*broadcast)->tournament == tournament)
            return *broadcast;
    Broadcast *broadcast = NEW(Broadcast);
    *broadcast = (Broadcast){string_copy(name), tournament, boards_new(tournament)};
    LIST_PUSH(&live->broadcasts, broadcast);
    return broadcast;
}

static void welcome(Broadcast *broadcast, HttpRequest *watcher) {
    Text events = {0};
    text_add(&events, "retry: 1000\n\n");
    boards_describe(broadcast->boards, &events);
    if (http_stream_send(watcher, &events))
        LIST_PUSH(&broadcast->watchers, watcher);
    else
        http_stream_end(watcher);
    text_free(&events);
}

void live_admit(Live *live, Store *store, HttpRequest *request) {
    const char *name = http_request_parameter(request, "tournament");
    int64_t tournament = name ? find_tournament(store, name) : 0;
    if (!store)
        http_respond(request, api_refusal(HTTP_UNAVAILABLE, "the database cannot be read"));
    else if (!name || !*name)
        http_respond(request, api_refusal(HTTP_BAD_REQUEST, "tournament is missing"));
    else if (!tournament)
        http_respond(request, api_refusal(HTTP_NOT_FOUND, "there is no such tournament"));
    else if (!http_stream_begin(request, "text/event-stream"))
        http_respond(request, api_refusal(HTTP_UNAVAILABLE, "too many are watching already"));
    else
        welcome(find_broadcast(live, name, tournament), request);
}

/* False if it has ended. */
static bool beat(Broadcast *broadcast, Store *store) {
    Text events = {0};
    Error error = {0};
    bool goes_on = find_tournament(store, broadcast->name) == broadcast->tournament &&
                   boards_advance(broadcast->boards, store, clock_calendar(), &events, &error);
    if (events.length == 0 && ++broadcast->silent_beats >= MOST_SILENT_BEATS)
        text_add(&events, ":\n\n");
    if (events.length > 0)
        broadcast->silent_beats = 0;
    int kept = 0;
    FOR_EACH (HttpRequest *, watcher, &broadcast->watchers) {
        if (goes_on && http_stream_send(*watcher, &events))
            broadcast->watchers.items[kept++] = *watcher;
        else
            http_stream_end(*watcher);
    }
    broadcast->watchers.count = kept;
    error_clear(&error);
    text_free(&events);
    return kept > 0;
}

static void end_broadcast(Broadcast *broadcast) {
    FOR_EACH (HttpRequest *, watcher, &broadcast->watchers)
        http_stream_end(*watcher);
    boards_free(broadcast->boards);
    free(broadcast->watchers.items);
    free(broadcast->name);
    free(broadcast);
}

Micros live_tend(Live *live, Store *store) {
    Micros now = clock_steady();
    if (now < live->next_beat_at)
        return live->next_beat_at - now;
    live->next_beat_at = now + BEAT;
    int kept = 0;
    FOR_EACH (Broadcast *, broadcast, &live->broadcasts) {
        if (beat(*broadcast, store))
            live->broadcasts.items[kept++] = *broadcast;
        else
            end_broadcast(*broadcast);
    }
    live->broadcasts.count = kept;
    return GREATER(live->next_beat_at - clock_steady(), 0);
}

void live_close(Live *live) {
    FOR_EACH (Broadcast *, broadcast, &live->broadcasts)
        end_broadcast(*broadcast);
    free(live->broadcasts.items);
    *live = (Live){0};
}
