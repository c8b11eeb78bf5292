/*
 * It joins a LadderRunner, which plays matches on the loop, to the writer. It keeps one errand at a
 * time with the writer. An errand stores the runner's steps, books a league's next matches, posts
 * the bulletin, and looks for rulings made by other processes. It ends by reading the ladder again,
 * so the runner always follows what is stored.
 */
#include "app/ladder_play.h"

#include "db/actions.h"
#include "db/bulletins.h"
#include "db/ladders.h"
#include "db/tournaments.h"

#define POLL_INTERVAL MILLISECONDS(200)

/* The writer's while it is out. */
typedef struct {
    bool is_out;
    LadderSteps steps;
    Bulletin bulletin;
    Flags answers; /* in a league, by team: whether its bot could play */
    /* What comes back: */
    bool has_changes, has_ladder;
    Strings news, rulings;
    Ladder ladder;
    Error error;
} Errand;

struct LadderPlay {
    Session *session;
    const Tournament *event;
    LadderHooks hooks;
    LadderRunner *runner;
    Errand errand;
    int64_t last_action; /* the errand's too */
    Rater rater;
    Store *rating_store;
    bool is_stopped;
    Micros next_poll_at;
};

static void run_errand(void *context, Store *store) {
    LadderPlay *play = context;
    Errand *errand = &play->errand;
    bool is_league = tournament_is_league(play->event);
    int64_t last_action = play->last_action;
    /* Time alone can end a league, or give it a match to book. */
    if (errand->steps.count > 0 || is_league)
        ladders_save(store, play->event, &errand->steps, &errand->answers, &errand->news,
                     &errand->error);
    bulletins_post(store, play->event->id, &errand->bulletin);
    if (!errand->error.kind)
        actions_since(store, play->event->id, &play->last_action, &errand->rulings, &errand->error);
    errand->has_changes = errand->steps.count > 0 || play->last_action != last_action;
    if (!errand->error.kind && (errand->has_changes || is_league))
        errand->has_ladder = ladders_load(store, play->event->id, &errand->ladder, &errand->error);
    store_check_file(store, &errand->error);
}

static void send_errand(void *context);

static void on_errand_done(void *context) {
    LadderPlay *play = context;
    Errand *errand = &play->errand;
    if (errand->has_ladder && !errand->error.kind) {
        FOR_EACH (char *, sentence, &errand->news)
            session_tell(play->session, (Notice){0}, "%s", *sentence);
        FOR_EACH (char *, sentence, &errand->rulings)
            session_tell(play->session, (Notice){0}, "%s", *sentence);
        ladder_runner_follow(play->runner, &errand->ladder, &errand->steps);
    }
    play->rater.is_stale |= errand->has_changes;
    if (errand->has_changes && play->hooks.changed)
        play->hooks.changed(play->hooks.context);
    session_fail(play->session, &errand->error);
    ladder_steps_free(&errand->steps);
    free(errand->bulletin.games.items);
    free(errand->answers.items);
    ladder_free(&errand->ladder);
    strings_free(&errand->news);
    strings_free(&errand->rulings);
    error_clear(&errand->error);
    errand->is_out = false;
    send_errand(play);
}

static Flags call_the_roll(const LadderPlay *play) {
    Flags answers = {0};
    for (int team = 0; team < ladder_runner_ladder(play->runner)->tournament.entrants.count;
         team++) {
        bool is_occupied =
            play->hooks.is_occupied && play->hooks.is_occupied(play->hooks.context, team);
        LIST_PUSH(&answers, ladder_runner_could_play(play->runner, team) && !is_occupied);
    }
    return answers;
}

static void send_errand(void *context) {
    LadderPlay *play = context;
    if (play->errand.is_out || play->session->failure.kind)
        return;
    LadderSteps steps = ladder_runner_take_steps(play->runner);
    if (steps.count == 0 && (play->is_stopped || clock_steady() < play->next_poll_at))
        return;
    play->errand = (Errand){true, steps, ladder_runner_bulletin(play->runner)};
    if (tournament_is_league(play->event) && !pool_is_paused(play->session->pool))
        play->errand.answers = call_the_roll(play);
    play->next_poll_at = clock_steady() + POLL_INTERVAL;
    writer_submit(play->session->writer, (WriterJob){run_errand, on_errand_done, play});
}

static void tell_terms(const Session *session, const Tournament *event) {
    if (event->terms.deadline_at)
        session_tell(session, (Notice){0}, "The deadline for new versions is %s.",
                     clock_iso(event->terms.deadline_at).text);
    if (event->terms.ends_at)
        session_tell(session, (Notice){0}, "The league ends at %s.",
                     clock_iso(event->terms.ends_at).text);
}

/* Rating all of a long day's games takes a second, which a challenge must not wait for. So the
 * rater has a connection and a thread of its own. */
LadderPlay *ladder_play_start(Session *session, const Tournament *event, const LadderHooks *hooks,
                              Error *error) {
    Ladder ladder = {0};
    Store *rating_store = NULL;
    /* Saving nothing brings a league up to date with its settings and its first entrants. */
    if (ladders_save(session->store, event, &(LadderSteps){0}, &(Flags){0}, NULL, error) &&
        ladders_load(session->store, event->id, &ladder, error))
        rating_store = store_open(session->options.database, STORE_WRITE, error);
    if (!rating_store) {
        ladder_free(&ladder);
        return NULL;
    }
    if (!ladder.tournament.finished)
        tell_terms(session, event);
    session_start(session, event);
    LadderPlay *play = NEW(LadderPlay);
    *play = (LadderPlay){session, event, *hooks, .last_action = ladder.tournament.last_action,
                         .rating_store = rating_store};
    play->rater = (Rater){writer_start(&session->loop, rating_store, NULL, NULL), event->id,
                          .is_stale = true, .is_eager = tournament_is_league(event)};
    play->runner = ladder_runner_open(session->pool, &ladder, &event->openings, send_errand, play);
    return play;
}

LadderRunner *ladder_play_runner(const LadderPlay *play) {
    return play->runner;
}

void ladder_play_tend(LadderPlay *play) {
    session_fail(play->session, &pool_runtime(play->session->pool)->error);
    send_errand(play);
    rater_tend(&play->rater, false);
}

bool ladder_play_wind_up(LadderPlay *play, RefereeState why) {
    play->is_stopped = true;
    ladder_runner_stop(play->runner, why);
    send_errand(play);
    play->rater.is_stale &= !play->session->failure.kind;
    return !play->errand.is_out && !rater_tend(&play->rater, true);
}

void ladder_play_finish(LadderPlay *play) {
    writer_stop(play->rater.writer);
    error_clear(&play->rater.error);
    ladder_runner_free(play->runner);
    session_wait(play->session);
    store_close(play->rating_store);
    free(play);
}

/* A league on its own. Nobody is there to bring a bot back, so it also ends when it cannot go on.
 */

typedef struct {
    Activity activity; /* first, so that an Activity pointer is an Alone pointer */
    LadderPlay *play;
    bool all_started, is_over;
    Micros last_had_two_at;
    Error *error;
} Alone;

/* No game begins until every bot is up, so that one that cannot start stops the run at once. */
static bool is_waiting_for_bots(void *context, int team) {
    (void)team;
    return !((const Alone *)context)->all_started;
}

static void look_at_bots(Alone *alone, const Tournament *league) {
    const LadderRunner *runner = alone->play->runner;
    Pool *pool = alone->play->session->pool;
    bool all_started = true;
    int answering = 0;
    for (int team = 0; team < league->entrants.count; team++) {
        PooledBot *bot = ladder_runner_bot(runner, team);
        if (bot)
            error_copy(alone->error,
                       league->keeps_going ? pooled_bot_excuse(bot) : pooled_bot_error(bot));
        all_started &= !bot || pooled_bot_has_started(bot);
        answering += ladder_runner_could_play(runner, team);
    }
    alone->all_started |= all_started;
    Micros now = runtime_now(pool_runtime(pool));
    if (answering >= 2 || !alone->all_started || pool_doubts_network(pool))
        alone->last_had_two_at = now;
    /* A match that has begun is forfeited first, after a grace of its own. */
    else if (now - alone->last_had_two_at > MILLISECONDS(league->grace_ms) &&
             (answering == 0 || ladder_runner_ladder(runner)->open.count == 0))
        error_set(alone->error, ERROR_SYSTEM,
                  "%s cannot go on, since fewer than two of its bots answer /ping", league->name);
}

static void report_progress(const Alone *alone, const Ladder *league) {
    const Observer *observer = &alone->play->session->options.observer;
    const LeagueTerms *terms = &league->tournament.terms;
    PlayProgress progress = {league->games, terms->most_games, .seconds_left = -1};
    if (terms->ends_at)
        progress.seconds_left = (double)GREATER(terms->ends_at - clock_calendar(), 0) / SECONDS(1);
    if (observer->progress)
        observer->progress(observer->context, &progress);
}

static void stop_alone(Alone *alone, RefereeState why) {
    alone->is_over = true;
    if (ladder_play_wind_up(alone->play, why))
        session_leave(alone->play->session, &alone->activity);
}

static void on_tick(Activity *activity) {
    Alone *alone = (Alone *)activity;
    const Ladder *league = ladder_runner_ladder(alone->play->runner);
    if (!alone->is_over && !league->tournament.finished)
        look_at_bots(alone, &league->tournament);
    if (alone->is_over || league->tournament.finished || alone->error->kind) {
        stop_alone(alone, REFEREE_STOPPING);
        return;
    }
    report_progress(alone, league);
    ladder_play_tend(alone->play);
}

static void on_interrupt(Activity *activity) {
    stop_alone((Alone *)activity, REFEREE_SIGNALLED);
}

bool league_play_alone(Session *session, Tournament *league, bool is_new, Error *error) {
    if (league->openings.count == 0)
        tournament_generate_openings(league);
    Alone alone = {{on_tick, on_interrupt}, .error = error};
    alone.play = ladder_play_start(
        session, league, &(LadderHooks){.is_occupied = is_waiting_for_bots, .context = &alone},
        error);
    if (!alone.play)
        return false;
    const Ladder *ladder = ladder_runner_ladder(alone.play->runner);
    if (ladder->tournament.finished && !league->finished)
        session_tell(session, (Notice){0},
                     "%s has passed that end already. Its games and its time count from when it "
                     "was first started.",
                     league->name);
    else if (!ladder->tournament.finished)
        session_tell(session, (Notice){0}, "%s: %d bots, seed %llu", league->name,
                     league->entrants.count, (unsigned long long)league->seed);
    session_join(session, &alone.activity);
    session_run(session);
    bool is_finished = ladder->tournament.finished;
    ladder_play_finish(alone.play);
    error_copy(error, &session->failure);
    if (is_finished && !error->kind)
        return true;
    play_give_up(session, league, error->kind && is_new && !alone.all_started);
    return false;
}
