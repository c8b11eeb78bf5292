/*
 * On each advance the runner takes from the schedule every game whose two bots are free. A bot that
 * is absent is simply never free, so its games are put off while the others play. When only such
 * games are left, the runner waits out the grace and then has them forfeited. In a tournament
 * that keeps going, a bot that will not start is treated in the same way, but needs no grace.
 * While a knockout's round is held no game is due, so the runner keeps its bots and only waits.
 */
#include "referee/arena/runner.h"

#include "referee/arena/remote.h"
#include "referee/formats/bracket.h"

#include <assert.h>

/* Finished games that may wait for the database before we stop starting more. */
enum { MAX_UNSTORED = 4096, ABSENTEES_NAMED = 10 };

/* A game that has been taken from the schedule, until it is stored or put back. */
typedef struct {
    GameRecord record; /* first, so that a GameRecord pointer is a TakenGame pointer */
    int slot;          /* index in the runner's list */
    bool is_dropped;   /* a new schedule had no place for it, so there is nothing to put back */
} TakenGame;

struct Runner {
    Source source; /* first, so that a Source pointer is a Runner pointer */
    Pool *pool;
    RunnerHooks hooks;
    Schedule *schedule;
    LIST(PooledBot *)
    bots;        /* by entrant number; NULL for one that has withdrawn, or has no address */
    bool *ready; /* scratch, by entrant number */
    LIST(TakenGame *) games;
    int max_playing;
    bool all_started, is_stopped;
    bool schedule_is_fresh; /* no result has come since it was made */
    bool is_replanning;
    int held_round;       /* as of when the schedule was made */
    Micros grace_ends_at; /* 0 unless only absent bots' games are left */
    Error error;
};

static const Tournament *tournament_of(const Runner *runner) {
    return &runner->schedule->tournament;
}

static Runtime *runtime_of(const Runner *runner) {
    return pool_runtime(runner->pool);
}

static void ask_for_schedule(Runner *runner) {
    if (!runner->is_replanning)
        runner->hooks.replan(runner->hooks.context);
    runner->is_replanning = true;
}

/* Games. */

static GameRecord *take_game(Runner *runner, Fixture fixture) {
    TakenGame *game = NEW(TakenGame);
    *game = (TakenGame){tournament_deal(tournament_of(runner), fixture), runner->games.count};
    LIST_PUSH(&runner->games, game);
    return &game->record;
}

static void forget_game(Runner *runner, TakenGame *game) {
    TakenGame *last = runner->games.items[--runner->games.count];
    runner->games.items[game->slot] = last;
    last->slot = game->slot;
    record_free(&game->record);
    free(game);
}

static bool database_keeps_up(const Runner *runner) {
    return runner->games.count - runner->source.playing < MAX_UNSTORED;
}

static void game_ended(Source *source, GameRecord *record, GameState state) {
    Runner *runner = (Runner *)source;
    if (state == GAME_OVER) {
        runner->grace_ends_at = 0;
        runner->hooks.store(runner->hooks.context, record);
        return;
    }
    if (!((TakenGame *)record)->is_dropped)
        schedule_put_back(runner->schedule, record->fixture);
    forget_game(runner, (TakenGame *)record);
}

static void moved(Source *source, const GameRecord *record) {
    const RunnerHooks *hooks = &((Runner *)source)->hooks;
    hooks->moved(hooks->context, record);
}

static bool has_room_for(const Runner *runner, const PooledBot *bot) {
    return pool_has_room_for(runner->pool, &runner->source, bot,
                             tournament_of(runner)->concurrency);
}

static bool take_next(Runner *runner, Fixture *fixture) {
    if (runner->source.playing >= runner->max_playing || !database_keeps_up(runner))
        return false;
    for (int i = 0; i < runner->bots.count; i++) {
        const PooledBot *bot = runner->bots.items[i];
        runner->ready[i] = bot && pooled_bot_free_endpoint(bot) && has_room_for(runner, bot);
    }
    return schedule_take(runner->schedule, runner->ready, fixture);
}

static void start_games(Runner *runner) {
    int timeout_ms = tournament_of(runner)->timeout_ms;
    for (Fixture fixture; take_next(runner, &fixture);) {
        Seating seats[SEATS] = {
            {runner->bots.items[fixture.players[SEAT_FIRST]], .timeout_ms = timeout_ms},
            {runner->bots.items[fixture.players[SEAT_SECOND]], .timeout_ms = timeout_ms}};
        pool_play(runner->pool, &runner->source, take_game(runner, fixture), seats,
                  schedule_times_voided(runner->schedule, fixture));
    }
}

/* Forfeits. */

/* Awards the loser's games against everyone in `runner->ready`. Returns how many. */
static int forfeit(Runner *runner, int loser, const char *detail, const Evidence *evidence) {
    int count = 0;
    for (Fixture fixture; database_keeps_up(runner) &&
                          schedule_take_of(runner->schedule, loser, runner->ready, &fixture);
         count++) {
        GameRecord *record = take_game(runner, fixture);
        record_forfeit(record, loser, detail, evidence);
        record->by_withdrawal = !runner->bots.items[loser];
        runner->hooks.store(runner->hooks.context, record);
    }
    return count;
}

static void forfeit_withdrawn(Runner *runner) {
    for (int loser = 0; loser < runner->bots.count; loser++) {
        if (runner->bots.items[loser] || runner->schedule->due_of[loser] == 0)
            continue;
        for (int i = 0; i < runner->bots.count; i++)
            runner->ready[i] = runner->bots.items[i] != NULL;
        forfeit(runner, loser, "withdrew", &(Evidence){0});
    }
}

/* NULL unless the entrant has games left to play. */
static PooledBot *bot_with_games(const Runner *runner, int number) {
    return runner->schedule->due_of[number] > 0 ? runner->bots.items[number] : NULL;
}

static bool is_awaited(const Runner *runner, int number) {
    const PooledBot *bot = bot_with_games(runner, number);
    return bot && (pooled_bot_is_absent(bot) || pooled_bot_start_fault(bot));
}

static char *name_the_awaited(const Runner *runner) {
    Text names = {0};
    int count = 0;
    for (int i = 0; i < runner->bots.count; i++)
        if (is_awaited(runner, i) && ++count <= ABSENTEES_NAMED)
            text_format(&names, "%s%s", count > 1 ? ", " : "", runner->bots.items[i]->name);
    if (count > ABSENTEES_NAMED)
        text_format(&names, " and %d more", count - ABSENTEES_NAMED);
    return text_take(&names);
}

/* Not so while a bot with games to play is restarting, or is busy for another source, nor while
 * another source has all the room. */
static bool only_absence_holds_us_up(const Runner *runner) {
    bool any_absent = false;
    for (int i = 0; i < runner->bots.count; i++) {
        const PooledBot *bot = bot_with_games(runner, i);
        if (is_awaited(runner, i))
            any_absent = true;
        else if (bot && !(pooled_bot_free_endpoint(bot) && has_room_for(runner, bot)))
            return false;
    }
    return any_absent;
}

/* Nobody wins or loses by forfeit on old news, so every bot with games left is called once more
 * when the grace has ended. Marks those that are present as ready. */
static bool all_are_heard_from(Runner *runner) {
    bool all_heard = true;
    for (int i = 0; i < runner->bots.count; i++) {
        PooledBot *bot = bot_with_games(runner, i);
        Attendance attendance = bot ? pooled_bot_call(bot, runner->grace_ends_at) : BOT_ABSENT;
        runner->ready[i] = attendance == BOT_PRESENT;
        all_heard &= attendance != BOT_UNHEARD;
    }
    return all_heard;
}

static int award_games_of(Runner *runner, int loser) {
    const PooledBot *bot = runner->bots.items[loser];
    const char *start_fault = pooled_bot_start_fault(bot);
    const Absence *absence = start_fault ? NULL : remote_absence(bot->endpoints.items[0]);
    int count = absence ? forfeit(runner, loser, absence->detail, &absence->evidence)
                        : forfeit(runner, loser, start_fault, &(Evidence){0});
    if (count > 0)
        runtime_tell(runtime_of(runner), (Notice){0}, "%s %s, and forfeits %d game%s", bot->name,
                     absence ? "is still absent" : "did not start", count, plural(count));
    return count;
}

static void begin_grace(Runner *runner, const char *names) {
    bool any_may_return = false;
    for (int i = 0; i < runner->bots.count; i++)
        any_may_return |= is_awaited(runner, i) && pooled_bot_is_absent(runner->bots.items[i]);
    runner->grace_ends_at = runtime_now(runtime_of(runner));
    if (!any_may_return)
        return;
    int grace_ms = tournament_of(runner)->grace_ms;
    runner->grace_ends_at += MILLISECONDS(grace_ms);
    char *rest = string_format(" for %s", names);
    runtime_tell(runtime_of(runner), (Notice){.cause = CAUSE_GRACE, .rest = rest},
                 "nothing else is left to play; waiting up to %g s", grace_ms / 1000.0);
    free(rest);
}

/* A game needs a winner, so one between two absent bots is settled only by withdrawing both. A
 * shard takes no rulings, and leaves that until it is merged. */
static void break_deadlock(Runner *runner, const char *names) {
    const Tournament *tournament = tournament_of(runner);
    int due = runner->schedule->due;
    bool may_withdraw = tournament->purpose == PURPOSE_EVENT && !tournament->shard;
    if (!may_withdraw || !tournament->keeps_going) {
        error_because(
            &runner->error, ERROR_SYSTEM, may_withdraw ? CAUSE_BOTH_ABSENT : NO_CAUSE,
            "%d game%s unplayed, because both bots are absent. No answer to /ping from %s", due,
            due == 1 ? " stays" : "s stay", names);
        return;
    }
    runtime_tell(runtime_of(runner), (Notice){0},
                 "only games between absent bots are left; withdrawing %s", names);
    for (int i = 0; i < runner->bots.count; i++)
        if (is_awaited(runner, i))
            runner->hooks.withdraw(runner->hooks.context, i);
    ask_for_schedule(runner);
}

static void end_grace(Runner *runner, const char *names) {
    if (!tournament_allows_forfeits(tournament_of(runner))) {
        error_because(&runner->error, ERROR_SYSTEM, CAUSE_ABSENT_VERSION,
                      "no answer to /ping from %s, so there is nothing to compare", names);
        return;
    }
    /* Its forfeits would give every student full marks. */
    for (int i = 0; i < tournament_of(runner)->benchmarks; i++) {
        if (is_awaited(runner, i)) {
            error_because(&runner->error, ERROR_SYSTEM, CAUSE_ABSENT_VERSION,
                          "no answer to /ping from the benchmark %s", runner->bots.items[i]->name);
            return;
        }
    }
    int awarded = 0;
    for (int i = 0; i < runner->bots.count; i++)
        if (is_awaited(runner, i))
            awarded += award_games_of(runner, i);
    if (awarded == 0)
        break_deadlock(runner, names);
}

static void forfeit_absent(Runner *runner) {
    if (runner->games.count > 0 || runner->is_replanning || pool_doubts_network(runner->pool) ||
        !only_absence_holds_us_up(runner))
        return;
    char *names = name_the_awaited(runner);
    if (!runner->grace_ends_at)
        begin_grace(runner, names);
    bool is_over = runtime_now(runtime_of(runner)) >= runner->grace_ends_at;
    if (is_over && all_are_heard_from(runner))
        end_grace(runner, names);
    free(names);
}

/* The schedule. */

static void look_for_trouble(Runner *runner, int number) {
    const Tournament *tournament = tournament_of(runner);
    PooledBot *bot = runner->bots.items[number];
    bool could_forfeit = tournament->purpose == PURPOSE_EVENT && number >= tournament->benchmarks;
    const Error *trouble =
        could_forfeit && tournament->keeps_going ? pooled_bot_excuse(bot) : pooled_bot_error(bot);
    if (trouble && could_forfeit && pooled_bot_start_fault(bot))
        error_because(&runner->error, trouble->kind, CAUSE_DID_NOT_START, "%s", trouble->message);
    else
        error_copy(&runner->error, trouble);
}

/* No game begins until every bot is up, so that one that cannot start stops the run at once. */
static void look_at_bots(Runner *runner) {
    bool all_started = true;
    for (int i = 0; i < runner->bots.count; i++) {
        PooledBot *bot = runner->bots.items[i];
        if (!bot)
            continue;
        bot->is_needed |= runner->schedule->due_of[i] > 0;
        look_for_trouble(runner, i);
        all_started &= runner->all_started || pooled_bot_has_started(bot);
    }
    runner->all_started = all_started;
    error_copy(&runner->error, &runtime_of(runner)->error);
}

/* Keeps its bots from later sources, so that they come free together. One that is waiting for an
 * absent bot reserves nothing. */
static void reserve_bots(Runner *runner) {
    for (int i = 0; i < runner->bots.count; i++)
        if (is_awaited(runner, i))
            return;
    for (int i = 0; i < runner->bots.count; i++)
        if (bot_with_games(runner, i))
            runner->bots.items[i]->is_reserved = true;
}

static void advance(Source *source) {
    Runner *runner = (Runner *)source;
    look_at_bots(runner);
    if (pool_is_paused(runner->pool) || (runner->hooks.is_paused && *runner->hooks.is_paused)) {
        runner->grace_ends_at = 0;
    } else if (!runner->error.kind && runner->all_started && runner->schedule->due > 0) {
        forfeit_withdrawn(runner);
        start_games(runner);
        forfeit_absent(runner);
        if (source->goes_first)
            reserve_bots(runner);
    }
    bool is_done = runner->schedule->due == 0 && runner->games.count == 0;
    if (runner->error.kind || (is_done && runner->schedule_is_fresh && !runner->held_round))
        runner->hooks.end(runner->hooks.context, runner->error.kind ? &runner->error : NULL);
    else if (is_done && !runner->schedule_is_fresh)
        ask_for_schedule(runner);
}

/* Has the entrant moved, withdrawn or come back? */
static bool has_changed(const Runner *runner, const Schedule *schedule, int number) {
    const Entrant *entrant = &schedule->tournament.entrants.items[number];
    const PooledBot *bot = runner->bots.items[number];
    return entrant->withdrawn ? bot != NULL : !bot || !pooled_bot_is_for(bot, entrant);
}

/* A team that gives its own address must not escape a loss by giving another. */
static bool ends_its_games(const Runner *runner, const Schedule *schedule, int number) {
    const Entrant *entrant = &schedule->tournament.entrants.items[number];
    return has_changed(runner, schedule, number) && (entrant->withdrawn || !entrant->server);
}

/* Games in progress go on under the new schedule, unless it has no place for them or the organizer
 * has changed one of their bots. Those that have ended will be stored whatever it says. */
static void carry_games_over(Runner *runner, Schedule *schedule) {
    FOR_EACH (TakenGame *, each, &runner->games) {
        TakenGame *game = *each;
        Fixture fixture = game->record.fixture;
        game->is_dropped = !schedule_claim(schedule, fixture);
        if (game->is_dropped || ends_its_games(runner, schedule, fixture.players[SEAT_FIRST]) ||
            ends_its_games(runner, schedule, fixture.players[SEAT_SECOND]))
            pool_abort(runner->pool, &game->record);
    }
}

static void release_bot(Runner *runner, int number) {
    if (runner->bots.items[number])
        pool_release(runner->pool, runner->bots.items[number]);
    runner->bots.items[number] = NULL;
}

static void limit_concurrency(Runner *runner) {
    int endpoints = 0;
    FOR_EACH (PooledBot *, bot, &runner->bots)
        endpoints += *bot ? (*bot)->endpoints.count : 0;
    int asked = tournament_of(runner)->concurrency;
    int wanted = LESSER(asked ? asked : endpoints, endpoints / SEATS);
    int possible = pool_capacity(runner->pool);
    if (possible < wanted && possible != runner->max_playing)
        runtime_tell(runtime_of(runner), (Notice){0},
                     "the open-file limit allows only %d game%s at once; raise ulimit -n for more",
                     possible, plural(possible));
    runner->max_playing = LESSER(wanted, possible);
}

static void acquire_bots(Runner *runner) {
    const Tournament *tournament = tournament_of(runner);
    while (runner->bots.count < tournament->entrants.count)
        LIST_PUSH(&runner->bots, NULL);
    for (int i = 0; i < runner->bots.count; i++) {
        const Entrant *entrant = &tournament->entrants.items[i];
        if (has_changed(runner, runner->schedule, i))
            release_bot(runner, i);
        if (entrant->withdrawn || !*entrant->address)
            continue;
        if (!runner->bots.items[i])
            runner->bots.items[i] = pool_acquire(runner->pool, tournament, i);
        runner->schedule->keeps_order[i] = runner->bots.items[i]->traits.keeps_memory;
    }
    free(runner->ready);
    runner->ready = NEW_ARRAY(bool, runner->bots.count);
    limit_concurrency(runner);
}

static void note_hold(Runner *runner) {
    const Tournament *tournament = tournament_of(runner);
    int round = schedule_held_round(runner->schedule);
    if (round && round != runner->held_round && !runner->is_stopped) {
        char *name = bracket_round_name(tournament, round), *number = string_format("%d", round);
        runtime_tell(runtime_of(runner),
                     (Notice){.cause = CAUSE_HELD, .subject = tournament->name, .rest = number},
                     "%s is held before %s", tournament->name, name);
        free(number);
        free(name);
    }
    runner->held_round = round;
}

void runner_follow(Runner *runner, Schedule *schedule) {
    if (!runner->is_stopped)
        carry_games_over(runner, schedule);
    schedule_free(runner->schedule);
    runner->schedule = schedule;
    runner->schedule_is_fresh = true;
    runner->is_replanning = false;
    runner->grace_ends_at = 0;
    note_hold(runner);
    if (!runner->is_stopped && (schedule->due > 0 || runner->held_round))
        acquire_bots(runner);
    runtime_wake(runtime_of(runner));
}

void runner_confirm(Runner *runner, GameRecord *record) {
    Schedule *schedule = runner->schedule;
    if (record->is_void)
        schedule_void(schedule, record->fixture);
    else if (schedule_record(schedule, record->fixture, record->winner) &&
             tournament_has_bracket(&schedule->tournament) && !runner->is_stopped)
        ask_for_schedule(runner);
    runner->schedule_is_fresh = false;
    forget_game(runner, (TakenGame *)record);
    runtime_wake(runtime_of(runner));
}

Runner *runner_open(Pool *pool, const RunnerHooks *hooks, Schedule *schedule) {
    Runner *runner = NEW(Runner);
    *runner = (Runner){.source = {advance, game_ended, hooks->moved ? moved : NULL,
                                  .goes_first = tournament_is_casual(&schedule->tournament),
                                  .forgives_outages = true},
                       .pool = pool,
                       .hooks = *hooks};
    pool_add_source(pool, &runner->source);
    runner_follow(runner, schedule);
    return runner;
}

const Schedule *runner_schedule(const Runner *runner) {
    return runner->schedule;
}

bool runner_is_held(const Runner *runner) {
    return runner->held_round && runner->schedule->due == 0;
}

static Wait describe_wait(const Runner *runner) {
    Wait wait = {0};
    for (int i = 0; i < runner->bots.count; i++) {
        const PooledBot *bot = runner->bots.items[i];
        if (runner->all_started ? runner->grace_ends_at && is_awaited(runner, i)
                                : bot && !pooled_bot_has_started(bot))
            wait_add(&wait, i);
    }
    if (wait.count > 0)
        wait.kind = runner->all_started ? WAIT_FOR_ABSENT : WAIT_FOR_START;
    if (wait.kind == WAIT_FOR_ABSENT)
        wait.until = clock_calendar() + runner->grace_ends_at - runtime_now(runtime_of(runner));
    return wait;
}

Bulletin runner_bulletin(const Runner *runner) {
    Bulletin bulletin = pool_bulletin(runner->pool, &runner->source);
    if (bulletin.wait.kind == WAIT_NONE && bulletin.games.count == 0)
        bulletin.wait = describe_wait(runner);
    return bulletin;
}

bool runner_has_started(const Runner *runner) {
    return runner->all_started;
}

void runner_stop(Runner *runner, RefereeState why) {
    if (runner->is_stopped)
        return;
    runner->is_stopped = true;
    pool_remove_source(runner->pool, &runner->source, why);
    for (int i = 0; i < runner->bots.count; i++)
        release_bot(runner, i);
}

void runner_free(Runner *runner) {
    assert(runner->is_stopped);
    while (runner->games.count > 0)
        forget_game(runner, runner->games.items[0]);
    schedule_free(runner->schedule);
    error_clear(&runner->error);
    free(runner->games.items);
    free(runner->bots.items);
    free(runner->ready);
    free(runner);
}
