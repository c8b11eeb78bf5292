/*
 * Everything happens in advance(), which runs whenever something has changed: it moves any roll
 * call on, tends the endpoints, hands finished games back to their sources, and lets each source
 * start new ones. A finished game waits in `finished` until its bots' logs are in, and outage.c has
 * said whether it counts.
 */
#include "referee/arena/pool.h"

#include "base/machine.h"
#include "referee/arena/remote.h"
#include "referee/arena/started.h"
#include "referee/formats/label.h"

#include <assert.h>

/* A keeper answers at once, but no result may be lost to one that does not. */
#define LOG_PATIENCE SECONDS(5)

enum { SPARE_DESCRIPTORS = 32 };

typedef struct {
    LiveGame live; /* first, so that a LiveGame pointer is a PoolGame pointer */
    Pool *pool;
    Source *source;
    const Witness *witnesses[SEATS]; /* NULL for a player that is no endpoint */
    Endpoint *loggers[SEATS];        /* those whose log of it is still to be taken */
    bool needs_core;
    int slot; /* index in the pool's list of games in progress */
    Loss loss;
} PoolGame;

struct Pool {
    Runtime runtime; /* first, so that a Runtime pointer is a Pool pointer */
    Outage outage;
    LIST(Source *) sources; /* NULL where one has been removed since the last advance */
    LIST(PooledBot *) bots;
    LIST(PoolGame *) playing;
    LIST(PoolGame *) finished; /* in the order that they ended */
    int free_cores;
    int descriptors; /* for connections, after those that the processes take */
    int endpoints;
};

/* Bots. */

static void count_endpoint(Pool *pool, const PooledBot *bot, int change) {
    pool->endpoints += change;
    pool->descriptors -= bot->address.kind == ADDRESS_URLS ? 0 : change;
    pool->descriptors -= bot->address.is_relayed ? change * TUNNEL_DESCRIPTORS : 0;
    pool->runtime.short_of_descriptors = pool->descriptors < pool->endpoints;
}

static int endpoints_wanted(const PooledBot *bot, int instances) {
    if (bot->address.kind == ADDRESS_URLS)
        return bot->address.urls.count;
    return bot->address.command.fixed_port || bot->traits.keeps_memory ? 1 : instances;
}

static Endpoint *open_endpoint(Pool *pool, PooledBot *bot, const Tournament *tournament) {
    int instance = bot->endpoints.count;
    Micros limit = MILLISECONDS(tournament->timeout_ms);
    const Url *urls = bot->address.urls.items;
    if (bot->address.is_relayed)
        return remote_open_relayed(&pool->runtime, &pool->outage, bot->name, urls, bot->server,
                                   limit);
    if (bot->address.kind == ADDRESS_URLS)
        return remote_open(&pool->runtime, &pool->outage, bot->name, &urls[instance], limit);
    Launch launch = {bot->name, &bot->address, bot->traits.uses_files ? bot->directory : NULL,
                     instance, MILLISECONDS(tournament->grace_ms)};
    return started_open(&pool->runtime, &launch, limit);
}

static void add_endpoint(Pool *pool, PooledBot *bot, const Tournament *tournament) {
    Endpoint *endpoint = open_endpoint(pool, bot, tournament);
    endpoint->margin = MILLISECONDS(tournament->margin_ms);
    if (bot->is_guarded)
        channel_guard(endpoint->channel, pool->runtime.options.policy);
    LIST_PUSH(&bot->endpoints, endpoint);
    count_endpoint(pool, bot, 1);
}

bool pooled_bot_is_for(const PooledBot *bot, const Entrant *entrant) {
    return string_equals(bot->entrant_name, entrant->name) &&
           string_equals(bot->address_text, entrant->address) &&
           string_equals(bot->server, entrant->server);
}

static PooledBot *add_bot(Pool *pool, const Tournament *tournament, int number) {
    const Entrant *entrant = &tournament->entrants.items[number];
    Label label = entrant_short_label(tournament, number);
    PooledBot *bot = NEW(PooledBot);
    *bot = (PooledBot){.name = string_copy(label.text),
                       .entrant_name = string_copy(entrant->name),
                       .address_text = string_copy(entrant->address),
                       .directory = string_copy(tournament->directory),
                       .server = string_copy(entrant->server),
                       .is_guarded = entrant->server != NULL};
    if (bot->is_guarded && (pool->runtime.options.relays || !address_is_relayed(entrant->address)))
        address_read_url(entrant->address, &bot->address, &bot->error);
    else
        address_read(entrant->address, &bot->address, &bot->error);
    if (bot->address.kind == ADDRESS_STRATEGY)
        bot->traits = pool->runtime.options.traits_of(bot->address.strategy);
    else if (bot->address.kind == ADDRESS_COMMAND)
        bot->traits = (BotTraits){.thinks = true, .uses_files = true};
    LIST_PUSH(&pool->bots, bot);
    return bot;
}

static PooledBot *use_bot(Pool *pool, PooledBot *bot, const Tournament *tournament) {
    bot->users++;
    while (bot->endpoints.count < endpoints_wanted(bot, tournament->instances))
        add_endpoint(pool, bot, tournament);
    return bot;
}

PooledBot *pool_acquire(Pool *pool, const Tournament *tournament, int number) {
    FOR_EACH (PooledBot *, bot, &pool->bots)
        if (!(*bot)->is_a_copy && pooled_bot_is_for(*bot, &tournament->entrants.items[number]) &&
            string_equals((*bot)->directory, tournament->directory))
            return use_bot(pool, *bot, tournament);
    return use_bot(pool, add_bot(pool, tournament, number), tournament);
}

PooledBot *pool_acquire_copy(Pool *pool, const Tournament *tournament, int number) {
    PooledBot *bot = add_bot(pool, tournament, number);
    bot->is_a_copy = true;
    return use_bot(pool, bot, tournament);
}

void pool_release(Pool *pool, PooledBot *bot) {
    assert(bot->users > 0);
    bot->users--;
    runtime_wake(&pool->runtime);
}

static void close_bot(Pool *pool, PooledBot *bot) {
    FOR_EACH (Endpoint *, endpoint, &bot->endpoints) {
        endpoint_close(*endpoint);
        count_endpoint(pool, bot, -1);
    }
    free(bot->endpoints.items);
    address_free(&bot->address);
    error_clear(&bot->error);
    free(bot->name);
    free(bot->entrant_name);
    free(bot->address_text);
    free(bot->directory);
    free(bot->server);
    free(bot);
}

/* A server that we cannot stop is also kept until it has finished a late request, or else the next
 * source to ask for it would start a game on top of that. */
static bool is_still_working(const PooledBot *bot) {
    FOR_EACH (Endpoint *, each, &bot->endpoints) {
        const Endpoint *endpoint = *each;
        if (endpoint->activity == ENDPOINT_PLAYING || endpoint->log_state != LOG_NONE ||
            (endpoint->claim && endpoint->activity == ENDPOINT_DRAINING))
            return true;
    }
    return false;
}

static void tend_bots(Pool *pool) {
    int kept = 0;
    FOR_EACH (PooledBot *, each, &pool->bots) {
        if ((*each)->users == 0 && !is_still_working(*each))
            close_bot(pool, *each);
        else
            pool->bots.items[kept++] = *each;
    }
    pool->bots.count = kept;
    FOR_EACH (PooledBot *, bot, &pool->bots) {
        (*bot)->is_reserved = false;
        FOR_EACH (Endpoint *, endpoint, &(*bot)->endpoints)
            (*endpoint)->type->tend(*endpoint);
    }
}

Endpoint *pooled_bot_free_endpoint(const PooledBot *bot) {
    FOR_EACH (Endpoint *, endpoint, &bot->endpoints)
        if (!bot->is_reserved && endpoint_is_free(*endpoint))
            return *endpoint;
    return NULL;
}

bool pooled_bot_is_absent(const PooledBot *bot) {
    FOR_EACH (Endpoint *, endpoint, &bot->endpoints)
        if ((*endpoint)->status != ENDPOINT_ABSENT)
            return false;
    return bot->endpoints.count > 0;
}

bool pooled_bot_has_started(const PooledBot *bot) {
    FOR_EACH (Endpoint *, endpoint, &bot->endpoints)
        if (!(*endpoint)->has_started && !(*endpoint)->is_excused)
            return false;
    return true;
}

Attendance pooled_bot_call(PooledBot *bot, Micros since) {
    if (pooled_bot_start_fault(bot))
        return BOT_ABSENT;
    if (pooled_bot_is_absent(bot)) {
        bool all_missed = true;
        FOR_EACH (Endpoint *, endpoint, &bot->endpoints)
            all_missed &= remote_has_missed(*endpoint, since);
        return all_missed ? BOT_ABSENT : BOT_UNHEARD;
    }
    Endpoint *endpoint = pooled_bot_free_endpoint(bot);
    if (!endpoint)
        return BOT_UNHEARD;
    /* We know without asking whether a process of ours is running. */
    if (bot->address.kind != ADDRESS_URLS || endpoint->witness.answered_at >= since)
        return BOT_PRESENT;
    endpoint_ping(endpoint);
    return BOT_UNHEARD;
}

const Error *pooled_bot_error(const PooledBot *bot) {
    FOR_EACH (Endpoint *, endpoint, &bot->endpoints)
        if ((*endpoint)->error.kind)
            return &(*endpoint)->error;
    return bot->error.kind ? &bot->error : NULL;
}

const Error *pooled_bot_excuse(PooledBot *bot) {
    FOR_EACH (Endpoint *, each, &bot->endpoints) {
        Endpoint *endpoint = *each;
        if (!endpoint->error.kind || endpoint->is_excused)
            continue;
        if (!endpoint->start_fault)
            return &endpoint->error;
        runtime_tell(endpoint->runtime, (Notice){0}, "%s", endpoint->error.message);
        endpoint->is_excused = true;
    }
    return bot->error.kind ? &bot->error : NULL;
}

const char *pooled_bot_start_fault(const PooledBot *bot) {
    FOR_EACH (Endpoint *, endpoint, &bot->endpoints)
        if (!(*endpoint)->start_fault)
            return NULL;
    return bot->endpoints.count > 0 ? bot->endpoints.items[0]->start_fault : NULL;
}

/* Games. */

static void on_move(LiveGame *live) {
    Source *source = ((PoolGame *)live)->source;
    source->moved(source, live->game.record);
}

static void on_game_end(LiveGame *live) {
    PoolGame *game = (PoolGame *)live;
    Pool *pool = game->pool;
    PoolGame *last = pool->playing.items[--pool->playing.count];
    pool->playing.items[game->slot] = last;
    last->slot = game->slot;
    pool->free_cores += game->needs_core;
    game->source->playing--;
    if (live->game.action.state == GAME_OVER)
        pool->runtime.short_since = 0;

    const GameRecord *record = live->game.record;
    const Witness *loser = game->witnesses[live->game.action.seat];
    Loss *loss = &game->loss;
    loss->reason = record->reason;
    loss->failed_at = runtime_now(&pool->runtime);
    loss->asked_at = loss->failed_at - record->evidence.waited;
    if (game->source->forgives_outages && loser && record->evidence.request)
        loss->may_be_outage = outage_suspect(&pool->outage, loser, loss->asked_at);
    for (int seat = 0; seat < SEATS; seat++) {
        Endpoint *endpoint = endpoint_of(live->players[seat]);
        game->loggers[seat] = endpoint && endpoint->log_state != LOG_NONE ? endpoint : NULL;
    }
    LIST_PUSH(&pool->finished, game);
    runtime_wake(&pool->runtime);
}

void pool_play(Pool *pool, Source *source, GameRecord *record, const Seating seats[SEATS],
               int times_voided) {
    PoolGame *game = NEW(PoolGame);
    *game = (PoolGame){.live = {.on_move = source->moved ? on_move : NULL, .on_end = on_game_end},
                       .pool = pool,
                       .source = source,
                       .slot = pool->playing.count,
                       .loss.times_voided = times_voided};
    for (int seat = 0; seat < SEATS; seat++) {
        const Seating *seating = &seats[seat];
        Endpoint *endpoint = seating->player ? NULL : pooled_bot_free_endpoint(seating->bot);
        assert(seating->player || endpoint);
        game->live.players[seat] = endpoint ? &endpoint->player : seating->player;
        game->live.limits[seat] = MILLISECONDS(seating->timeout_ms);
        game->witnesses[seat] = endpoint ? &endpoint->witness : NULL;
        game->needs_core |= seating->bot && seating->bot->traits.thinks;
    }
    LIST_PUSH(&pool->playing, game);
    pool->free_cores -= game->needs_core;
    source->playing++;
    live_game_begin(&game->live, record);
}

bool pool_abort(Pool *pool, const GameRecord *record) {
    FOR_EACH (PoolGame *, game, &pool->playing) {
        if ((*game)->live.game.record == record) {
            live_game_cut_short(&(*game)->live);
            return true;
        }
    }
    return false;
}

Bulletin pool_bulletin(Pool *pool, const Source *source) {
    Bulletin bulletin = {.wait.kind = pool->outage.paused_at ? WAIT_FOR_NETWORK : WAIT_NONE,
                         .seconds_left = -1};
    FOR_EACH (PoolGame *, game, &pool->playing)
        if ((*game)->source == source)
            LIST_PUSH(&bulletin.games, game_in_progress((*game)->live.game.record));
    FOR_EACH (PoolGame *, game, &pool->finished)
        if ((*game)->source == source)
            LIST_PUSH(&bulletin.games, game_in_progress((*game)->live.game.record));
    return bulletin;
}

/* False while one is still worth waiting for. */
static bool take_logs(Pool *pool, PoolGame *game, RefereeState state) {
    bool may_wait = state == REFEREE_PLAYING &&
                    runtime_now(&pool->runtime) - game->loss.failed_at < LOG_PATIENCE;
    for (int seat = 0; seat < SEATS; seat++) {
        Endpoint *logger = game->loggers[seat];
        if (logger && (logger->log_state == LOG_READY || !may_wait)) {
            endpoint_take_log(logger, &game->live.game.record->logs[seat]);
            game->loggers[seat] = NULL;
        }
    }
    return !game->loggers[SEAT_FIRST] && !game->loggers[SEAT_SECOND];
}

static LossFate fate_of(Pool *pool, PoolGame *game, RefereeState state) {
    if (!take_logs(pool, game, state))
        return LOSS_TOO_FRESH;
    if (game->live.game.action.state != GAME_OVER)
        return LOSS_FORGOTTEN;
    if (!game->source->forgives_outages)
        return LOSS_COUNTS;
    return outage_judge_loss(&pool->outage, &game->loss, state, runtime_now(&pool->runtime));
}

static void hand_back(PoolGame *game, LossFate fate) {
    GameState state = game->live.game.action.state;
    game->live.game.record->is_void = fate == LOSS_VOID;
    game->source->game_ended(game->source, game->live.game.record,
                             fate == LOSS_FORGOTTEN && state == GAME_OVER ? GAME_CUT_SHORT : state);
    free(game);
}

/* Hands back those of the source's finished games whose fate is known. Results wait behind one that
 * is too fresh, so that they are stored in the order that they ended. */
static void settle(Pool *pool, const Source *source, RefereeState state) {
    int kept = 0;
    bool is_held_up = false;
    FOR_EACH (PoolGame *, each, &pool->finished) {
        PoolGame *game = *each;
        if (game->source != source) {
            pool->finished.items[kept++] = game;
            continue;
        }
        LossFate fate = fate_of(pool, game, state);
        is_held_up |= fate == LOSS_TOO_FRESH;
        if (fate == LOSS_AWAITS_ROLL_CALL || fate == LOSS_TOO_FRESH ||
            (fate == LOSS_COUNTS && is_held_up))
            pool->finished.items[kept++] = game;
        else
            hand_back(game, fate);
    }
    pool->finished.count = kept;
}

/* The pool as a whole. */

static void watch_network(Pool *pool) {
    Runtime *runtime = &pool->runtime;
    const Outage *outage = &pool->outage;
    Micros now = runtime_now(runtime), longest = runtime->options.outage_wait;
    FOR_EACH (PooledBot *, bot, &pool->bots) {
        FOR_EACH (Endpoint *, endpoint, &(*bot)->endpoints)
            (*endpoint)->witness.is_needed = (*bot)->is_needed;
        (*bot)->is_needed = false;
    }
    OutageNews news = outage_update(&pool->outage, now);
    if (news == OUTAGE_BEGAN)
        runtime_tell(runtime, (Notice){.cause = CAUSE_OUTAGE},
                     "network outage: %d of %d hosts are silent. Play is paused for up to %g s",
                     outage->silent, outage->counted, (double)longest / SECONDS(1));
    else if (news == OUTAGE_ENDED)
        runtime_tell(runtime, (Notice){0}, "the network is back; play goes on");
    else if (outage->paused_at && now - outage->paused_at > longest)
        error_because(&runtime->error, ERROR_SYSTEM, CAUSE_LONG_OUTAGE,
                      "%d of %d hosts are still silent, and the network outage has outlasted",
                      outage->silent, outage->counted);
    runtime->is_hushed = outage->paused_at;
}

/* A source may add or remove sources, or close the pool, while it advances. */
static void advance_sources(Pool *pool, bool goes_first) {
    for (int i = 0; i < pool->sources.count; i++) {
        Source *source = pool->sources.items[i];
        if (source && source->goes_first == goes_first) {
            settle(pool, source, REFEREE_PLAYING);
            source->advance(source);
        }
    }
}

static void advance(Runtime *runtime) {
    Pool *pool = (Pool *)runtime;
    int kept = 0;
    FOR_EACH (Source *, source, &pool->sources)
        if (*source)
            pool->sources.items[kept++] = *source;
    pool->sources.count = kept;
    if (runtime->options.relays)
        relays_tend(runtime->options.relays);
    watch_network(pool);
    tend_bots(pool);
    advance_sources(pool, true);
    advance_sources(pool, false);
}

bool pool_is_paused(Pool *pool) {
    return pool->outage.paused_at || runtime_is_short_of_sockets(&pool->runtime);
}

bool pool_doubts_network(const Pool *pool) {
    return outage_is_in_doubt(&pool->outage);
}

int pool_capacity(const Pool *pool) {
    return GREATER(pool->descriptors / SEATS, 1);
}

bool pool_has_room_for(const Pool *pool, const Source *source, const PooledBot *bot,
                       int concurrency) {
    if (pool->playing.count >= pool_capacity(pool))
        return false;
    return concurrency ? source->playing < concurrency
                       : !bot->traits.thinks || pool->free_cores > 0;
}

void pool_add_source(Pool *pool, Source *source) {
    LIST_PUSH(&pool->sources, source);
    runtime_wake(&pool->runtime);
}

void pool_remove_source(Pool *pool, Source *source, RefereeState why) {
    assert(why != REFEREE_PLAYING);
    for (int i = pool->playing.count - 1; i >= 0; i--)
        if (pool->playing.items[i]->source == source)
            live_game_cut_short(&pool->playing.items[i]->live);
    settle(pool, source, why);
    assert(source->playing == 0);
    FOR_EACH (Source *, each, &pool->sources)
        if (*each == source)
            *each = NULL;
}

Pool *pool_open(const RuntimeOptions *options) {
    Pool *pool = NEW(Pool);
    pool->free_cores = machine_cores();
    pool->descriptors = machine_raise_file_limit() - SPARE_DESCRIPTORS;
    runtime_open(&pool->runtime, options, advance);
    return pool;
}

Runtime *pool_runtime(Pool *pool) {
    return &pool->runtime;
}

void pool_close(Pool *pool) {
    assert(pool->playing.count == 0 && pool->finished.count == 0);
    while (pool->bots.count > 0)
        close_bot(pool, pool->bots.items[--pool->bots.count]);
    runtime_close(&pool->runtime);
}

void pool_free(Pool *pool) {
    outage_free(&pool->outage);
    free(pool->sources.items);
    free(pool->bots.items);
    free(pool->playing.items);
    free(pool->finished.items);
    free(pool);
}
