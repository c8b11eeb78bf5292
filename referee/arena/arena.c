#include "referee/arena/floor.h"

#include "referee/formats/schedule.h"

static bool is_thinking_game(const Arena *arena, const Bout *bout) {
    const int *players = bout->record.fixture.players;
    return arena->players.items[players[0]]->traits.thinks ||
           arena->players.items[players[1]]->traits.thinks;
}

static void count_playing(Arena *arena, const Bout *bout, int change) {
    arena->playing += change;
    arena->thinking += is_thinking_game(arena, bout) ? change : 0;
}

static void remove_bout(Arena *arena, Bout *bout) {
    Bout *last = arena->bouts.items[--arena->bouts.count];
    arena->bouts.items[bout->place] = last;
    last->place = bout->place;
    record_free(&bout->record);
    free(bout);
    venue_wake(&arena->venue);
}

static void abort_bout(Arena *arena, Bout *bout) {
    count_playing(arena, bout, -1);
    bout_abort(bout);
    remove_bout(arena, bout);
}

void arena_store(Arena *arena, Bout *bout) {
    arena->hooks.store(arena->venue.options.context, &bout->record);
}

static void on_bout_end(Bout *bout, void *context) {
    Arena *arena = context;
    count_playing(arena, bout, -1);
    bool is_held = outage_suspect(arena, bout);
    if (bout->game.action.state == GAME_OVER) {
        arena->venue.short_since = arena->grace_ends_at = 0;
        if (!is_held)
            arena_store(arena, bout);
        return;
    }
    schedule_put_back(arena->schedule, bout->record.fixture);
    remove_bout(arena, bout);
}

Bout *arena_add_bout(Arena *arena, Fixture fixture) {
    Bout *bout = NEW(Bout);
    bout->record = tournament_deal(&arena->schedule->tournament, fixture);
    bout->on_end = on_bout_end;
    bout->context = arena;
    bout->place = arena->bouts.count;
    LIST_PUSH(&arena->bouts, bout);
    return bout;
}

static void find_ready(Arena *arena) {
    const Tournament *tournament = &arena->schedule->tournament;
    /* Bots that think on too few cores lose on time through no fault of theirs. */
    bool cores_are_full = !tournament->concurrency && arena->thinking >= arena->venue.cores;
    for (int i = 0; i < arena->players.count; i++) {
        const Player *player = arena->players.items[i];
        arena->ready[i] = !tournament->entrants.items[i].withdrawn &&
                          player_free_endpoint(player) &&
                          !(cores_are_full && player->traits.thinks);
    }
}

static bool has_room(const Arena *arena) {
    return arena->playing < arena->max_playing &&
           arena->bouts.count - arena->playing < MAX_UNSTORED;
}

static void start_games(Arena *arena) {
    Fixture fixture;
    while (has_room(arena) &&
           (find_ready(arena), schedule_take(arena->schedule, arena->ready, &fixture))) {
        Bout *bout = arena_add_bout(arena, fixture);
        count_playing(arena, bout, 1);
        bout_begin(bout, player_free_endpoint(arena->players.items[fixture.players[SEAT_FIRST]]),
                   player_free_endpoint(arena->players.items[fixture.players[SEAT_SECOND]]));
    }
}

static void ask_for_schedule(Arena *arena) {
    if (!arena->replanning)
        arena->hooks.replan(arena->venue.options.context);
    arena->replanning = true;
}

static bool is_done(const Arena *arena) {
    return arena->schedule->due == 0 && arena->bouts.count == 0;
}

static void advance(Venue *venue) {
    Arena *arena = (Arena *)venue;
    bool all_started = true;
    FOR_EACH (Player *, player, &arena->players) {
        player_tend(*player);
        all_started = all_started && (arena->all_started || player_has_started(*player));
    }
    /* No game until every bot is up, so that one that cannot start stops the run at once. */
    arena->all_started = all_started;
    bool is_paused = outage_watch(arena) || venue_is_short_of_sockets(venue);
    if (!venue->error.kind && all_started && arena->schedule->due > 0 && !is_paused) {
        forfeit_withdrawn(arena);
        start_games(arena);
        if (arena->bouts.count == 0 && !arena->replanning && !outage_is_in_doubt(&arena->outage))
            forfeit_absent(arena);
    }
    if (venue->error.kind || (is_done(arena) && arena->schedule_is_fresh))
        arena->hooks.end(venue->options.context, &venue->error);
    else if (is_done(arena))
        ask_for_schedule(arena);
}

/* Lowers the concurrency to what the open-file limit allows. */
static void fit_descriptors(Arena *arena) {
    int endpoints = 0, room = arena->venue.descriptors;
    FOR_EACH (Player *, player, &arena->players) {
        endpoints += (*player)->endpoints.count;
        room -= (*player)->address.kind == ADDRESS_URLS ? 0 : (*player)->endpoints.count;
    }
    int asked = arena->schedule->tournament.concurrency,
        wanted = LESSER(asked ? asked : endpoints, endpoints / 2);
    int possible = GREATER(room / 2, 1);
    if (possible < wanted && possible != arena->max_playing)
        venue_notice(&arena->venue,
                     "the open-file limit allows only %d game%s at once; raise ulimit -n for more",
                     possible, plural(possible));
    arena->max_playing = LESSER(wanted, possible);
    arena->venue.short_of_descriptors = room < endpoints;
}

static bool has_moved(const Arena *arena, const Schedule *schedule, int number) {
    return !player_suits(arena->players.items[number],
                         &schedule->tournament.entrants.items[number]);
}

/* Games in progress go on under the new schedule, unless it has no place for them. */
static void carry_bouts_over(Arena *arena, Schedule *schedule) {
    for (int i = arena->bouts.count - 1; i >= 0; i--) {
        Bout *bout = arena->bouts.items[i];
        Fixture fixture = bout->record.fixture;
        if (!bout->is_playing)
            schedule_claim(schedule, fixture);
        else if (has_moved(arena, schedule, fixture.players[0]) ||
                 has_moved(arena, schedule, fixture.players[1]) ||
                 !schedule_claim(schedule, fixture))
            abort_bout(arena, bout);
    }
}

static void seat_players(Arena *arena) {
    const Tournament *tournament = &arena->schedule->tournament;
    /* All that moved let go first, since one may have moved to where another was. */
    for (int i = 0; i < arena->players.count; i++) {
        if (has_moved(arena, arena->schedule, i)) {
            player_close(arena->players.items[i]);
            arena->players.items[i] = NULL;
        }
    }
    while (arena->players.count < tournament->entrants.count)
        LIST_PUSH(&arena->players, NULL);
    for (int i = 0; i < arena->players.count; i++)
        if (!arena->players.items[i])
            arena->players.items[i] =
                player_open(&arena->venue, &tournament->entrants.items[i], tournament->instances);
    for (int i = 0; i < arena->players.count; i++)
        arena->schedule->keeps_order[i] = arena->players.items[i]->traits.keeps_memory;
    free(arena->ready);
    arena->ready = NEW_ARRAY(bool, arena->players.count);
    fit_descriptors(arena);
    outage_survey(arena);
}

void arena_follow(Arena *arena, Schedule *schedule) {
    if (!arena->stopped)
        carry_bouts_over(arena, schedule);
    schedule_free(arena->schedule);
    arena->schedule = schedule;
    arena->schedule_is_fresh = true;
    arena->replanning = false;
    arena->grace_ends_at = 0;
    if (!arena->stopped && schedule->due > 0)
        seat_players(arena);
    venue_wake(&arena->venue);
}

Arena *arena_open(const VenueOptions *options, const ArenaHooks *hooks, Schedule *schedule) {
    Arena *arena = NEW(Arena);
    arena->hooks = *hooks;
    venue_open(&arena->venue, options, &schedule->tournament, advance);
    arena_follow(arena, schedule);
    return arena;
}

const Schedule *arena_schedule(const Arena *arena) {
    return arena->schedule;
}

Micros arena_now(const Arena *arena) {
    return venue_now(&arena->venue);
}

bool arena_has_started(const Arena *arena) {
    return arena->all_started;
}

void arena_confirm(Arena *arena, GameRecord *record) {
    Schedule *schedule = arena->schedule;
    if (record->is_void)
        schedule_void(schedule, record->fixture);
    else if (schedule_record(schedule, record->fixture, record->winner) &&
             tournament_has_bracket(&schedule->tournament) && !arena->stopped)
        ask_for_schedule(arena);
    arena->schedule_is_fresh = false;
    remove_bout(arena, (Bout *)record);
}

void arena_stop(Arena *arena) {
    if (arena->stopped)
        return;
    arena->stopped = true;
    for (int i = arena->bouts.count - 1; i >= 0; i--)
        if (arena->bouts.items[i]->is_playing)
            abort_bout(arena, arena->bouts.items[i]);
    FOR_EACH (Player *, player, &arena->players)
        player_close(*player);
    arena->players.count = 0;
    venue_close(&arena->venue);
}

void arena_free(Arena *arena) {
    while (arena->bouts.count > 0)
        remove_bout(arena, arena->bouts.items[0]);
    schedule_free(arena->schedule);
    outage_free(&arena->outage);
    free(arena->bouts.items);
    free(arena->players.items);
    free(arena->ready);
    free(arena);
}
