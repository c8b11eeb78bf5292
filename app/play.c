/*
 * A Play joins a Runner, which plays games on the loop, to the writer, which has the database. It
 * keeps one errand at a time with the writer. An errand stores the games that have ended, posts the
 * bulletin, looks for rulings, and makes a new schedule if one is needed. Since nothing else stores
 * this tournament's games meanwhile, a new schedule holds exactly the games that the runner has had
 * confirmed.
 */
#include "app/play.h"

#include "db/actions.h"
#include "db/bulletins.h"
#include "db/games.h"
#include "db/leaderboard.h"
#include "db/schedules.h"
#include "db/tournaments.h"
#include "referee/arena/runner.h"
#include "referee/formats/forecast.h"

/* Games that end this close together share a commit, and so its cost. */
#define COMMIT_INTERVAL MILLISECONDS(75)
#define POLL_INTERVAL MILLISECONDS(200)
#define PROGRESS_INTERVAL MILLISECONDS(100)
#define RATING_INTERVAL SECONDS(2)

/* Rating costs more as a tournament grows; resting in proportion keeps its share of the time small.
 */
enum { RATING_REST_FACTOR = 50 };

typedef LIST(GameRecord *) Records;
typedef LIST(int) Numbers;

/* The writer's while it is out. */
typedef struct {
    Records records;
    bool polls, replans, posts;
    Bulletin bulletin;
    Numbers leavers; /* the entrants to withdraw */
    /* What comes back: */
    bool has_stored;
    Strings rulings;
    Schedule *schedule;
    Error error;
} Errand;

typedef struct {
    Activity activity; /* first, so that an Activity pointer is a Play pointer */
    Session *session;
    const Tournament *tournament;
    PlayHooks hooks;
    PlayResult *result;
    Runner *runner; /* NULL until the first schedule has come */
    Records unstored;
    Numbers leavers;
    Errand errand;
    Rater rater;
    int64_t last_action; /* the errand's too */
    bool errand_is_out, wants_schedule, is_stopping, store_has_failed;
    Micros next_commit_at, next_poll_at, next_progress_at;
    Micros deadline;        /* on the pool's clock, which stops in a stall */
    Micros time_played;     /* without the waits, which say nothing of the pace */
    Micros last_counted_at; /* into that; also on the pool's clock */
    int games_played;
    Workload workloads[MAX_ENTRANTS];
} Play;

static void rate(void *context, Store *store) {
    Rater *rater = context;
    Micros start = clock_steady();
    error_clear(&rater->error);
    leaderboard_refresh(store, rater->tournament, &rater->error);
    rater->took = clock_steady() - start;
}

static void on_rated(void *context) {
    Rater *rater = context;
    rater->is_out = false;
    rater->next_at = clock_steady() + GREATER(rater->is_eager ? 0 : RATING_INTERVAL,
                                              RATING_REST_FACTOR * rater->took);
}

bool rater_tend(Rater *rater, bool at_once) {
    if (!rater->is_out && rater->is_stale && (at_once || clock_steady() >= rater->next_at)) {
        rater->is_stale = false;
        rater->is_out = true;
        writer_submit(rater->writer, (WriterJob){rate, on_rated, rater});
    }
    return rater->is_out;
}

static void send_errand(Play *play);

static void stop(Play *play, RefereeState why) {
    if (play->is_stopping)
        return;
    play->is_stopping = true;
    play->result->was_interrupted = why == REFEREE_SIGNALLED;
    if (play->runner)
        runner_stop(play->runner, why);
}

static void finish(Play *play) {
    if (play->runner) {
        play->result->bots_started = runner_has_started(play->runner);
        runner_free(play->runner);
    }
    error_copy(&play->result->error, &play->rater.error);
    error_clear(&play->rater.error);
    if (play->hooks.ended)
        play->hooks.ended(play->hooks.context);
    session_leave(play->session, &play->activity);
    free(play->unstored.items);
    free(play->leavers.items);
    free(play);
}

/* The runner's hooks. */

static void store_game(void *context, GameRecord *record) {
    Play *play = context;
    /* The runner cannot be stopped from within its own hook, so the next tick does that. */
    if (!tournament_check_played(&runner_schedule(play->runner)->tournament, record,
                                 &play->result->error))
        return;
    LIST_PUSH(&play->unstored, record);
    if (!play->is_stopping)
        send_errand(play);
}

static void replan(void *context) {
    Play *play = context;
    play->wants_schedule = true;
    send_errand(play);
}

static void note_leaver(void *context, int number) {
    LIST_PUSH(&((Play *)context)->leavers, number);
}

static void on_runner_end(void *context, const Error *error) {
    Play *play = context;
    error_copy(&play->result->error, error);
    stop(play, REFEREE_STOPPING);
    send_errand(play);
}

static void on_move(void *context, const GameRecord *record) {
    const PlayHooks *hooks = &((Play *)context)->hooks;
    hooks->moved(hooks->context, record);
}

/* Progress. */

static PlayProgress measure_progress(Play *play) {
    const Schedule *schedule = runner_schedule(play->runner);
    int entrants = schedule->tournament.entrants.count;
    for (int i = 0; i < entrants; i++)
        play->workloads[i].games_left = schedule->due_of[i];
    PlayProgress progress = {schedule->total - schedule->due, schedule_expected_games(schedule),
                             .gate = play->hooks.gate};
    Workload all = {play->games_played, progress.expected - progress.done,
                    (double)play->time_played / SECONDS(1)};
    progress.seconds_left = forecast_seconds_left(play->workloads, entrants, all);
    return progress;
}

static Bulletin compose_bulletin(Play *play) {
    Bulletin bulletin = runner_bulletin(play->runner);
    Micros now = runtime_now(pool_runtime(play->session->pool));
    bool is_paused = play->hooks.is_paused && *play->hooks.is_paused;
    if (bulletin.wait.kind == WAIT_NONE && !is_paused && !runner_is_held(play->runner)) {
        play->time_played += now - play->last_counted_at;
        bulletin.seconds_left = measure_progress(play).seconds_left;
    }
    if (play->hooks.max_time_ms)
        bulletin.seconds_left =
            LESSER(bulletin.seconds_left, (double)(play->deadline - now) / SECONDS(1));
    play->last_counted_at = now;
    return bulletin;
}

/* Errands. */

static void withdraw_leavers(Store *store, int64_t id, const Numbers *leavers, Error *error) {
    Actions actions;
    if (actions_begin(&actions, store, id, "by the referee: it and its opponents were absent",
                      error)) {
        FOR_EACH (const int, number, leavers)
            if (!actions.tournament.entrants.items[*number].withdrawn)
                actions_withdraw(&actions, *number);
        actions_end(&actions, error);
    }
    actions_free(&actions);
}

static void run_errand(void *context, Store *store) {
    Play *play = context;
    Errand *errand = &play->errand;
    Error *error = &errand->error;
    int64_t id = play->tournament->id;
    if (errand->records.count > 0)
        errand->has_stored = games_save(store, play->tournament, errand->records.items,
                                        errand->records.count, error);
    if (errand->posts)
        bulletins_post(store, id, &errand->bulletin);
    if (!error->kind && errand->leavers.count > 0)
        withdraw_leavers(store, id, &errand->leavers, error);
    if (!error->kind && errand->polls)
        actions_since(store, id, &play->last_action, &errand->rulings, error);
    if (!error->kind && (errand->replans || errand->rulings.count > 0))
        errand->schedule = schedules_plan(store, id, error);
    /* Also between commits, so that a lost file stops a run whose games are slow. */
    store_check_file(store, error);
}

static void confirm(Play *play, GameRecord *record) {
    const Observer *observer = &play->session->options.observer;
    if (observer->stored)
        observer->stored(observer->context, runner_schedule(play->runner), record);
    play->games_played += !record->is_void;
    for (int seat = 0; seat < SEATS && record->reason != REASON_ABSENT; seat++) {
        Workload *workload = &play->workloads[record->fixture.players[seat]];
        workload->games++;
        workload->seconds += (double)(record->ended_at - record->started_at) / SECONDS(1);
    }
    bool goes_on = !play->hooks.stored || play->hooks.stored(play->hooks.context, record);
    runner_confirm(play->runner, record);
    if (!goes_on)
        stop(play, REFEREE_STOPPING);
}

static void follow(Play *play, Schedule *schedule) {
    const Observer *observer = &play->session->options.observer;
    if (play->runner) {
        runner_follow(play->runner, schedule);
    } else if (play->is_stopping) {
        schedule_free(schedule);
    } else {
        if (observer->began)
            observer->began(observer->context, schedule, play->hooks.gate);
        RunnerHooks hooks = {store_game,    replan,
                             on_runner_end, play->hooks.moved ? on_move : NULL,
                             play,          play->hooks.is_paused,
                             note_leaver};
        play->runner = runner_open(play->session->pool, &hooks, schedule);
    }
}

static void on_errand_done(void *context) {
    Play *play = context;
    Errand *errand = &play->errand;
    for (int i = 0; errand->has_stored && i < errand->records.count; i++)
        confirm(play, errand->records.items[i]);
    FOR_EACH (char *, ruling, &errand->rulings)
        session_tell(play->session, (Notice){0}, "organizer: %s", *ruling);
    if (errand->schedule)
        follow(play, errand->schedule);
    if (!tournament_is_casual(play->tournament))
        play->rater.is_stale |= errand->has_stored || errand->rulings.count > 0;
    if (errand->error.kind) {
        error_copy(&play->result->error, &errand->error);
        play->store_has_failed = true;
        stop(play, REFEREE_STOPPING);
    }
    if (session_is_interrupted(play->session))
        stop(play, REFEREE_SIGNALLED);
    free(errand->bulletin.games.items);
    free(errand->records.items);
    free(errand->leavers.items);
    strings_free(&errand->rulings);
    error_clear(&errand->error);
    play->errand_is_out = false;
    send_errand(play);
}

/* False if nothing is due. */
static bool choose_errand(Play *play, Errand *errand) {
    Micros now = clock_steady();
    bool has_games = play->unstored.count > 0;
    bool must_store = play->is_stopping ? has_games : play->wants_schedule;
    if (!must_store &&
        (play->is_stopping || now < (has_games ? play->next_commit_at : play->next_poll_at)))
        return false;
    *errand =
        (Errand){play->unstored, .polls = !play->is_stopping,
                 .replans = play->wants_schedule && !play->is_stopping, .leavers = play->leavers};
    errand->posts = play->runner && !play->is_stopping && !tournament_is_casual(play->tournament);
    if (errand->posts)
        errand->bulletin = compose_bulletin(play);
    play->unstored = (Records){0};
    play->leavers = (Numbers){0};
    play->wants_schedule = false;
    play->next_poll_at = now + POLL_INTERVAL;
    if (has_games)
        play->next_commit_at = now + COMMIT_INTERVAL;
    return true;
}

/* A play that is stopping may be freed by this. */
static void send_errand(Play *play) {
    if (play->errand_is_out)
        return;
    play->errand_is_out = !play->store_has_failed && choose_errand(play, &play->errand);
    if (play->errand_is_out) {
        writer_submit(play->session->writer, (WriterJob){run_errand, on_errand_done, play});
        return;
    }
    play->rater.is_stale &= !play->store_has_failed;
    if (!rater_tend(&play->rater, play->is_stopping) && play->is_stopping)
        finish(play);
}

/* The session's hooks. */

static void on_tick(Activity *activity) {
    Play *play = (Play *)activity;
    bool is_watched = play->runner && !play->is_stopping && !runner_is_held(play->runner) &&
                      play->session->options.observer.progress;
    if (is_watched && clock_steady() >= play->next_progress_at) {
        play->next_progress_at = clock_steady() + PROGRESS_INTERVAL;
        const Observer *observer = &play->session->options.observer;
        PlayProgress progress = measure_progress(play);
        observer->progress(observer->context, &progress);
    }
    bool is_out_of_time =
        play->hooks.max_time_ms && runtime_now(pool_runtime(play->session->pool)) >= play->deadline;
    if (is_out_of_time || play->result->error.kind)
        stop(play, REFEREE_STOPPING);
    send_errand(play);
}

static void on_interrupt(Activity *activity) {
    stop((Play *)activity, REFEREE_SIGNALLED);
    send_errand((Play *)activity);
}

void play_start(Session *session, const Tournament *tournament, const PlayHooks *hooks,
                PlayResult *result) {
    Play *play = NEW(Play);
    play->activity = (Activity){on_tick, on_interrupt};
    play->session = session;
    play->tournament = tournament;
    play->hooks = *hooks;
    play->result = result;
    play->last_action = tournament->last_action;
    play->rater = (Rater){session->writer, tournament->id, !tournament_is_casual(tournament)};
    play->last_counted_at = runtime_now(pool_runtime(session->pool));
    play->deadline = play->last_counted_at + MILLISECONDS(hooks->max_time_ms);
    *result = (PlayResult){0};
    session_join(session, &play->activity);
    replan(play);
}

void play_give_up(Session *session, const Tournament *tournament, bool may_discard) {
    const Observer *observer = &session->options.observer;
    if (may_discard && tournaments_discard_if_empty(session->store, tournament->id))
        return;
    /* The error for a lost file says how to carry on. */
    if (observer->stopped && !tournament_is_casual(tournament) &&
        store_state(session->store) != STORE_LOST)
        observer->stopped(observer->context, tournament);
}

bool play_alone(Session *session, const Tournament *tournament, bool is_new, const PlayHooks *hooks,
                Error *error) {
    PlayResult result;
    session_start(session, tournament);
    play_start(session, tournament, hooks, &result);
    session_wait(session);
    *error = result.error;
    if (!error->kind && !result.was_interrupted)
        return true;
    play_give_up(session, tournament, error->kind && is_new && !result.bots_started);
    return false;
}
