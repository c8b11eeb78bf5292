/*
 * Each case is a game from its position, against a partner who gives up when its turn comes. So the
 * bot gets the same requests as in any game, and its reply is judged in the same way. A fault fails
 * only its own case, since the pool restarts a bot that crashed and waits for one that is late.
 */
#include "app/test_bot.h"

#include "base/hash.h"

typedef struct {
    Activity activity; /* first, so that an Activity pointer is a Tester pointer */
    Source source;
    Session *session;
    const Tournament *tournament;
    Suite *suite;
    PooledBot *bot;
    BuiltinPlayer partner;
    LIST(int) waiting; /* the cases still to ask, by place in the suite; the last comes next */
    int *no_shows;     /* by case */
    int marked;
    Micros grace_ends_at; /* 0 unless the bot is absent */
    Error *error;
} Tester;

static Tester *tester_of(Source *source) {
    return (Tester *)((char *)source - offsetof(Tester, source));
}

static bool give_up(void *context, const Game *game, Square *move) {
    (void)context, (void)game;
    *move = 0;
    return false;
}

static void game_ended(Source *source, GameRecord *record, GameState state) {
    Tester *tester = tester_of(source);
    int place = record->fixture.pair;
    /* A failed /ping says nothing of the position, so it is asked again: once for each server. */
    if (state == GAME_NO_SHOW && tester->no_shows[place]++ < tester->bot->endpoints.count) {
        LIST_PUSH(&tester->waiting, place);
    } else if (state == GAME_ABANDONED) {
        error_copy(tester->error, &pool_runtime(tester->session->pool)->error);
        runtime_fail_for_sockets(tester->error);
    } else if (tournament_check_played(tester->tournament, record, tester->error) &&
               (state != GAME_CUT_SHORT || record->plies > record->given)) {
        suite_case_mark(&tester->suite->items[place], record);
        tester->marked++;
    }
    record_free(record);
    free(record);
}

static void ask_next_case(Tester *tester) {
    int place = tester->waiting.items[--tester->waiting.count];
    const Line *line = &tester->suite->items[place].asked.line;
    Seat own = line->plies % 2 ? SEAT_SECOND : SEAT_FIRST;
    GameRecord *record = NEW(GameRecord);
    *record = record_from_line(*line);
    record->margin_ms = tester->tournament->margin_ms;
    record->fixture.pair = place;
    /* By the position, so that editing other lines does not change this one's answer. */
    record->seeds[own] = (uint32_t)(hash_number(tester->tournament->seed, line_code(*line)) >> 33);
    Seating seats[SEATS];
    seats[own] = (Seating){tester->bot, .timeout_ms = tester->tournament->timeout_ms};
    seats[seat_other(own)] = (Seating){.player = &tester->partner.player};
    pool_play(tester->session->pool, &tester->source, record, seats, 0);
}

static bool can_ask(const Tester *tester) {
    return tester->waiting.count > 0 && pooled_bot_free_endpoint(tester->bot) &&
           pool_has_room_for(tester->session->pool, &tester->source, tester->bot,
                             tester->tournament->concurrency);
}

static bool has_outlasted_grace(Tester *tester) {
    Micros now = runtime_now(pool_runtime(tester->session->pool));
    if (!pooled_bot_is_absent(tester->bot)) {
        tester->grace_ends_at = 0;
        return false;
    }
    if (!tester->grace_ends_at)
        tester->grace_ends_at = now + MILLISECONDS(tester->tournament->grace_ms);
    return now >= tester->grace_ends_at &&
           pooled_bot_call(tester->bot, tester->grace_ends_at) == BOT_ABSENT;
}

/* A bot that was never there has not been tested. One that went away fails what is left. */
static void look_at_bot(Tester *tester) {
    const Error *trouble = pooled_bot_error(tester->bot);
    if (!trouble && !has_outlasted_grace(tester))
        return;
    if (tester->marked == 0 && tester->waiting.count == tester->suite->count) {
        error_copy(tester->error, trouble);
        error_because(tester->error, ERROR_SYSTEM, CAUSE_ABSENT_VERSION,
                      "no answer to /ping from %s", tester->bot->name);
        return;
    }
    for (; tester->waiting.count > 0; tester->marked++)
        suite_case_fail(&tester->suite->items[tester->waiting.items[--tester->waiting.count]],
                        REASON_ABSENT, "the bot stopped answering, and did not come back",
                        &(Evidence){0});
}

static void advance(Source *source) {
    Tester *tester = tester_of(source);
    error_copy(tester->error, &pool_runtime(tester->session->pool)->error);
    look_at_bot(tester);
    while (!tester->error->kind && can_ask(tester))
        ask_next_case(tester);
}

static void end(Activity *activity) {
    Tester *tester = (Tester *)activity;
    pool_remove_source(tester->session->pool, &tester->source, REFEREE_STOPPING);
    pool_release(tester->session->pool, tester->bot);
    session_leave(tester->session, activity);
}

static void on_tick(Activity *activity) {
    const Tester *tester = (Tester *)activity;
    const Observer *observer = &tester->session->options.observer;
    if (observer->progress)
        observer->progress(observer->context,
                           &(PlayProgress){tester->marked, tester->suite->count, -1});
    if (tester->error->kind || tester->marked == tester->suite->count)
        end(activity);
}

bool test_bot(Session *session, const Tournament *tournament, Suite *suite, Error *error) {
    if (!session_prepare(session, tournament, error))
        return false;
    session_start(session, tournament);
    Tester tester = {.activity = {on_tick, end},
                     .source = {advance, game_ended},
                     .session = session,
                     .tournament = tournament,
                     .suite = suite,
                     .bot = pool_acquire(session->pool, tournament, 0),
                     .partner = {{&BUILTIN_PLAYER}, give_up},
                     .error = error};
    tester.no_shows = NEW_ARRAY(int, suite->count);
    for (int place = suite->count - 1; place >= 0; place--)
        LIST_PUSH(&tester.waiting, place);
    pool_add_source(session->pool, &tester.source);
    session_join(session, &tester.activity);
    session_wait(session);
    free(tester.waiting.items);
    free(tester.no_shows);
    return !error->kind && tester.marked == suite->count;
}
