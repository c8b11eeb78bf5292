#include "referee/arena/floor.h"

enum { FEWEST_SILENT_HOSTS = 3 };

/* In rising order: a host is as good as its best endpoint. */
typedef enum { HOST_LEFT_OUT, HOST_SILENT, HOST_UNKNOWN, HOST_ANSWERS } HostState;

typedef struct {
    int counted, silent, unknown;
    bool all_needed_answer; /* those of bots with games to play */
} RollCall;

static bool is_watching(const Outage *outage) {
    return outage->hosts.list.count >= FEWEST_SILENT_HOSTS;
}

void outage_survey(Arena *arena) {
    Outage *outage = &arena->outage;
    FOR_EACH (Player *, player, &arena->players)
        FOR_EACH (Endpoint *, endpoint, &(*player)->endpoints)
            if ((*endpoint)->host)
                names_add(&outage->hosts, (*endpoint)->host);
    outage->has_strangers = is_watching(outage);
}

/* Who was there at the start is what later silence is measured against. */
static void meet_strangers(Arena *arena) {
    arena->outage.has_strangers = false;
    FOR_EACH (Player *, player, &arena->players) {
        FOR_EACH (Endpoint *, place, &(*player)->endpoints) {
            Endpoint *endpoint = *place;
            if (endpoint->host && !endpoint->answered_at && !endpoint->silent_at &&
                endpoint_is_free(endpoint))
                endpoint_ping(endpoint);
        }
    }
}

static void store_excused(Arena *arena, Bout *bout) {
    bout->record.is_void = schedule_times_voided(arena->schedule, bout->record.fixture) < 2;
    arena_store(arena, bout);
}

bool outage_suspect(Arena *arena, Bout *bout) {
    Outage *outage = &arena->outage;
    const GameAction *action = &bout->game.action;
    const Endpoint *endpoint = bout->endpoints[action->seat];
    if (!is_watching(outage) || !endpoint->host || endpoint->silent_at <= endpoint->answered_at ||
        !bout->record.evidence.request)
        return false;
    bool is_a_result = action->state == GAME_OVER;
    /* A request that went out during an outage may time out after it. */
    if (outage->paused_at ||
        endpoint->silent_at - bout->record.evidence.waited < outage->resumed_at) {
        if (is_a_result)
            store_excused(arena, bout);
        return is_a_result;
    }
    if (!outage->queued.first_at)
        outage->queued.first_at = endpoint->silent_at;
    if (is_a_result)
        LIST_PUSH(&outage->queued.games, bout);
    return is_a_result;
}

static HostState state_of(const Outage *outage, const Endpoint *endpoint) {
    if (endpoint->state == ENDPOINT_ABSENT && endpoint->state_since < outage->judged.first_at)
        return HOST_LEFT_OUT;
    if (outage->paused_at)
        return endpoint->answered_at > GREATER(outage->paused_at, endpoint->silent_at)
                   ? HOST_ANSWERS
                   : HOST_SILENT;
    if (endpoint->silent_at >= outage->judged.first_at)
        return HOST_SILENT;
    return endpoint->answered_at > outage->roll_call_at ? HOST_ANSWERS : HOST_UNKNOWN;
}

/* Pings only idle endpoints, since a ping can reset a bot in mid-game. Busy ones speak in their
 * games. */
static RollCall call_the_roll(Arena *arena) {
    const Outage *outage = &arena->outage;
    HostState *hosts = NEW_ARRAY(HostState, outage->hosts.list.count);
    RollCall roll = {.all_needed_answer = true};
    for (int i = 0; i < arena->players.count; i++) {
        FOR_EACH (Endpoint *, place, &arena->players.items[i]->endpoints) {
            Endpoint *endpoint = *place;
            if (!endpoint->host)
                continue;
            HostState state = state_of(outage, endpoint),
                      *host = &hosts[names_find(&outage->hosts, endpoint->host)];
            if (state == (outage->paused_at ? HOST_SILENT : HOST_UNKNOWN) &&
                endpoint_is_free(endpoint))
                endpoint_ping(endpoint);
            *host = GREATER(*host, state);
            roll.all_needed_answer &= state != HOST_SILENT || arena->schedule->due_of[i] == 0;
        }
    }
    for (int i = 0; i < outage->hosts.list.count; i++) {
        roll.counted += hosts[i] != HOST_LEFT_OUT;
        roll.silent += hosts[i] == HOST_SILENT;
        roll.unknown += hosts[i] == HOST_UNKNOWN;
    }
    free(hosts);
    return roll;
}

static bool is_an_outage(int silent, int counted) {
    return silent >= FEWEST_SILENT_HOSTS && 2 * silent > counted;
}

static void release(Arena *arena, Suspects *suspects, void (*store)(Arena *, Bout *)) {
    FOR_EACH (Bout *, bout, &suspects->games)
        store(arena, *bout);
    suspects->games.count = 0;
}

static void judge(Arena *arena) {
    Outage *outage = &arena->outage;
    RollCall roll = call_the_roll(arena);
    if (is_an_outage(roll.silent, roll.counted)) {
        venue_notice(&arena->venue,
                     "network outage: %d of %d hosts are silent. Play is paused for up to %g s "
                     "(--outage-wait)",
                     roll.silent, roll.counted,
                     arena->schedule->tournament.outage_wait_ms / 1000.0);
        outage->paused_at = venue_now(&arena->venue);
        outage->queued.first_at = 0;
        release(arena, &outage->judged, store_excused);
        release(arena, &outage->queued, store_excused);
    } else if (!is_an_outage(roll.silent + roll.unknown, roll.counted)) {
        outage->judged.first_at = 0;
        release(arena, &outage->judged, arena_store);
        venue_wake(&arena->venue);
    }
}

static void wait_out(Arena *arena) {
    Outage *outage = &arena->outage;
    RollCall roll = call_the_roll(arena);
    /* Teams that have finished may have gone home; they need not come back. */
    if (!is_an_outage(roll.silent, roll.counted) || roll.all_needed_answer) {
        venue_notice(&arena->venue, "the network is back; play goes on");
        outage->resumed_at = venue_now(&arena->venue);
        outage->paused_at = outage->judged.first_at = arena->grace_ends_at = 0;
    } else if (venue_now(&arena->venue) - outage->paused_at >
               MILLISECONDS(arena->schedule->tournament.outage_wait_ms)) {
        error_set(&arena->venue.error, ERROR_SYSTEM,
                  "the network outage has outlasted --outage-wait: %d of %d hosts are still silent",
                  roll.silent, roll.counted);
    }
}

bool outage_watch(Arena *arena) {
    Outage *outage = &arena->outage;
    if (outage->has_strangers)
        meet_strangers(arena);
    /* Answers count only if they come after the failure, so later failures wait for their own roll
     * call. */
    if (!outage->judged.first_at && outage->queued.first_at) {
        Suspects emptied = outage->judged;
        outage->judged = outage->queued;
        outage->queued = emptied;
        outage->roll_call_at = venue_now(&arena->venue);
    }
    if (outage->judged.first_at)
        (outage->paused_at ? wait_out : judge)(arena);
    arena->venue.is_hushed = outage->paused_at;
    return outage->paused_at;
}

bool outage_is_in_doubt(const Outage *outage) {
    return outage->judged.first_at || outage->queued.first_at;
}

void outage_free(Outage *outage) {
    names_free(&outage->hosts);
    free(outage->judged.games.items);
    free(outage->queued.games.items);
}
