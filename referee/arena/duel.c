#include "referee/arena/duel.h"

typedef struct {
    GameRecord record; /* first, so that a GameRecord pointer is a DuelGame pointer */
    int number;
} DuelGame;

struct Duel {
    Source source; /* first, so that a Source pointer is a Duel pointer */
    Pool *pool;
    const Tournament *tournament;
    PooledBot *bots[2];
    int first_pair;
    LIST(int) due; /* the games' numbers, two to a pair; the last is the next to be played */
    int out;       /* games that the pool has not handed back */
    bool is_over;
    DuelResult result;
    void (*on_end)(void *context, const DuelResult *result);
    void *context;
};

static void note_fault(Duel *duel, int loser, const GameRecord *record) {
    DuelResult *result = &duel->result;
    result->faults[loser]++;
    if (!result->fault[loser])
        result->fault[loser] =
            string_format("%s faulted: %s", duel->bots[loser]->name, record->detail);
}

static void game_ended(Source *source, GameRecord *record, GameState state) {
    Duel *duel = (Duel *)source;
    DuelGame *game = (DuelGame *)record;
    if (state == GAME_OVER && !record->is_void &&
        tournament_check_played(duel->tournament, record, &duel->result.error)) {
        int winner = record->fixture.players[record->winner];
        duel->result.wins[winner]++;
        if (reason_is_fault(record->reason))
            note_fault(duel, !winner, record);
    } else {
        LIST_PUSH(&duel->due, game->number);
    }
    duel->out--;
    record_free(record);
    free(game);
}

static bool can_play(const Duel *duel, const PooledBot *bot) {
    return pooled_bot_free_endpoint(bot) &&
           pool_has_room_for(duel->pool, &duel->source, bot, duel->tournament->concurrency);
}

static void start_games(Duel *duel) {
    while (duel->due.count > 0 && can_play(duel, duel->bots[0]) && can_play(duel, duel->bots[1])) {
        int number = duel->due.items[--duel->due.count], first = number % SEATS;
        Fixture fixture = {{first, !first}, 1, duel->first_pair + number / SEATS};
        int timeout_ms = duel->tournament->timeout_ms;
        Seating seats[SEATS] = {{duel->bots[first], .timeout_ms = timeout_ms},
                                {duel->bots[!first], .timeout_ms = timeout_ms}};
        DuelGame *game = NEW(DuelGame);
        *game = (DuelGame){tournament_deal(duel->tournament, fixture), number};
        duel->out++;
        pool_play(duel->pool, &duel->source, &game->record, seats, 0);
    }
}

/* True once it is known whether the bot starts. One instance that fails speaks for all. */
static bool look_at_bot(Duel *duel, int number) {
    DuelResult *result = &duel->result;
    FOR_EACH (Endpoint *, each, &duel->bots[number]->endpoints) {
        if ((*each)->start_fault && !result->would_not_start[number]) {
            result->would_not_start[number] = true;
            free(result->fault[number]);
            result->fault[number] = string_copy((*each)->error.message);
        }
    }
    if (!result->would_not_start[number])
        error_copy(&result->error, pooled_bot_error(duel->bots[number]));
    return result->would_not_start[number] || pooled_bot_has_started(duel->bots[number]);
}

static void forfeit_the_rest(Duel *duel) {
    DuelResult *result = &duel->result;
    for (int loser = 0; loser < 2; loser++) {
        if (result->would_not_start[loser] && !result->would_not_start[!loser]) {
            result->wins[!loser] += duel->due.count;
            result->faults[loser] += duel->due.count;
        }
    }
    duel->due.count = 0;
}

static void advance(Source *source) {
    Duel *duel = (Duel *)source;
    DuelResult *result = &duel->result;
    if (duel->is_over)
        return;
    bool both_known = look_at_bot(duel, 0);
    both_known &= look_at_bot(duel, 1);
    error_copy(&result->error, &pool_runtime(duel->pool)->error);
    if (both_known && (result->would_not_start[0] || result->would_not_start[1]))
        forfeit_the_rest(duel);
    else if (both_known && !result->error.kind && !pool_is_paused(duel->pool))
        start_games(duel);
    duel->is_over = result->error.kind || (both_known && duel->due.count + duel->out == 0);
    if (duel->is_over)
        duel->on_end(duel->context, result);
}

Duel *duel_open(Pool *pool, const Tournament *tournament, int first_pair, int pairs,
                void (*on_end)(void *context, const DuelResult *result), void *context) {
    Duel *duel = NEW(Duel);
    *duel = (Duel){.source = {advance, game_ended, .forgives_outages = true},
                   .pool = pool,
                   .tournament = tournament,
                   .first_pair = first_pair,
                   .on_end = on_end,
                   .context = context};
    for (int i = 0; i < 2; i++)
        duel->bots[i] = pool_acquire_copy(pool, tournament, i);
    for (int number = SEATS * pairs - 1; number >= 0; number--)
        LIST_PUSH(&duel->due, number);
    pool_add_source(pool, &duel->source);
    return duel;
}

void duel_close(Duel *duel) {
    pool_remove_source(duel->pool, &duel->source, REFEREE_STOPPING);
    for (int i = 0; i < 2; i++) {
        pool_release(duel->pool, duel->bots[i]);
        free(duel->result.fault[i]);
    }
    error_clear(&duel->result.error);
    free(duel->due.items);
    free(duel);
}
