#include "cli/sitting.h"

#include "base/machine.h"
#include "cli/console.h"
#include "cli/holdback.h"
#include "cli/resuming.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "db/schedules.h"
#include "db/tournaments.h"
#include "db/writer.h"
#include "referee/arena/arena.h"
#include "referee/formats/forecast.h"
#include "referee/formats/schedule.h"
#include "reports/game.h"

enum { REDRAW_MS = 100, FEWEST_DESCRIPTORS = 24 };

typedef struct {
    Console console; /* first, so that it serves as the venue's context */
    Sitting *sitting;
    Arena *arena;
    Writer *writer; /* NULL once it has ended */
    Holdback holdback;
    Workload workloads[MAX_ENTRANTS];
    uv_timer_t redraw;
    bool stopping;
    Error *error;
} Run;

static void stop(Run *run, const Error *error) {
    if (error && error->kind)
        error_copy(run->error, error);
    if (run->stopping)
        return;
    run->stopping = true;
    arena_stop(run->arena);
    holdback_end(&run->holdback, run->writer, run->console.signal_number != 0);
    uv_close((uv_handle_t *)&run->redraw, NULL);
    if (run->writer)
        writer_finish(run->writer);
}

static void on_interrupt(Console *console) {
    Run *run = (Run *)console;
    if (run->stopping && run->writer)
        writer_hurry(run->writer);
    stop(run, NULL);
}

static void store_game(void *context, GameRecord *record) {
    Run *run = context;
    holdback_save(&run->holdback, run->writer, record, arena_now(run->arena));
}

static void replan(void *context) {
    writer_replan(((Run *)context)->writer);
}

static void on_arena_end(void *context, const Error *error) {
    stop(context, error);
}

static void announce(Run *run, const GameRecord *record) {
    const Schedule *schedule = arena_schedule(run->arena);
    Progress *progress = &run->console.progress;
    /* On a terminal the bar stands for the ordinary games. */
    if (run->sitting->quiet || (progress->interactive && (!reason_is_fault(record->reason) ||
                                                          record->reason == REASON_ABSENT)))
        return;
    Text summary = {0};
    game_add_summary(&schedule->tournament, record, &summary);
    if (record->is_void)
        progress_notice(progress, "game %lld is void, and will be played again: %s",
                        (long long)record->id, text_string(&summary));
    else
        progress_notice(progress, "[%d/%d] game %lld: %s", schedule->total - schedule->due + 1,
                        schedule_expected_games(schedule), (long long)record->id,
                        text_string(&summary));
    text_free(&summary);
}

static void on_stored(void *context, GameRecord *record) {
    Run *run = context;
    Sitting *sitting = run->sitting;
    announce(run, record);
    for (int seat = 0; seat < SEATS && record->reason != REASON_ABSENT; seat++) {
        Workload *workload = &run->workloads[record->fixture.players[seat]];
        workload->games++;
        workload->seconds += (double)(record->ended_at - record->started_at) / SECONDS(1);
    }
    bool go_on = !sitting->on_game || sitting->on_game(sitting->context, record);
    arena_confirm(run->arena, record);
    if (!go_on)
        stop(run, NULL);
}

static void on_planned(void *context, Schedule *schedule) {
    arena_follow(((Run *)context)->arena, schedule);
}

static void on_writer_end(void *context, const Error *error) {
    Run *run = context;
    run->writer = NULL;
    stop(run, error);
}

static double busiest_time_left(const Run *run, const Schedule *schedule) {
    double elapsed = (double)(clock_steady() - run->console.progress.began_at) / SECONDS(1),
           longest = 0;
    for (int i = 0; i < schedule->tournament.entrants.count; i++) {
        double left = forecast_time_left(run->workloads[i], elapsed, schedule->due_of[i]);
        longest = GREATER(longest, left);
    }
    return longest;
}

static void on_redraw(uv_timer_t *timer) {
    Run *run = timer->data;
    holdback_release_due(&run->holdback, run->writer, arena_now(run->arena));
    const Schedule *schedule = arena_schedule(run->arena);
    const Sitting *sitting = run->sitting;
    int expected = schedule_expected_games(schedule);
    run->console.progress.least_seconds_left = busiest_time_left(run, schedule);
    if (sitting->on_tick && !sitting->on_tick(sitting->context, &run->console.progress))
        stop(run, NULL);
    else if (!sitting->on_tick && expected > 1)
        progress_show_bar(&run->console.progress, schedule->total - schedule->due, expected,
                          "games");
}

static void print_resume_command(const Sitting *sitting) {
    char *command = resuming_command(sitting->arguments, &sitting->tournament);
    terminal_print(stderr, "Stopped. Every game announced is stored. To carry on:\n  %s\n",
                   command);
    free(command);
}

static void introduce(const Sitting *sitting, const Schedule *schedule, Progress *progress) {
    const Tournament *tournament = &schedule->tournament;
    int left = schedule_expected_games(schedule) - (schedule->total - schedule->due);
    if (!sitting->quiet && !tournament->finished)
        progress_notice(progress, "%s: %d bots, %d game%s to play, seed %llu", tournament->name,
                        tournament->entrants.count, left, plural(left),
                        (unsigned long long)tournament->seed);
}

ExitCode sitting_run(Sitting *sitting, Error *error) {
    Schedule *schedule = schedules_plan(sitting->store, sitting->tournament.id, error);
    if (!schedule)
        return EXIT_INFRASTRUCTURE;
    Run run = {.sitting = sitting, .error = error};
    console_open(&run.console, sitting->arguments, sitting->claims, on_interrupt);
    run.console.venue.warm_up = MILLISECONDS(sitting->warm_up_ms);
    uv_loop_t *loop = &run.console.loop;
    run.console.progress = progress_begin(schedule->total - schedule->due);
    introduce(sitting, schedule, &run.console.progress);
    run.arena =
        arena_open(&run.console.venue, &(ArenaHooks){store_game, replan, on_arena_end}, schedule);
    run.writer = writer_start(
        loop, sitting->store, &sitting->tournament,
        &(WriterHooks){on_stored, on_planned, run.console.venue.notice, on_writer_end, &run});
    uv_timer_init(loop, &run.redraw);
    run.redraw.data = &run;
    uv_timer_start(&run.redraw, on_redraw, 0, REDRAW_MS);
    ExitCode code = console_run(&run.console);
    /* If a bot would not start, the user will mend the command line and want the name again. */
    bool discarded = error->kind && sitting->is_new && !arena_has_started(run.arena) &&
                     tournaments_discard_if_empty(sitting->store, sitting->tournament.id);
    /* If the file is lost, the error says where the games are and how to carry on. */
    bool can_resume = !discarded && !tournament_is_casual(&sitting->tournament) &&
                      store_state(sitting->store) != STORE_LOST;
    if ((error->kind || code != EXIT_DONE) && can_resume)
        print_resume_command(sitting);
    arena_free(run.arena);
    return error->kind ? EXIT_INFRASTRUCTURE : code;
}

static bool prepare(Sitting *sitting, Error *error) {
    if (!setup_read_wait(sitting->arguments, OPTION_WARM_UP, &sitting->warm_up_ms, error) ||
        !setup_check_paths(&sitting->tournament, error))
        return false;
    int limit = machine_raise_file_limit();
    if (limit < FEWEST_DESCRIPTORS)
        return FAIL(error, ERROR_SYSTEM,
                    "the open-file limit of %d is too low to referee a game; raise ulimit -n",
                    limit);
    sitting->claims = claims_open(error);
    return sitting->claims &&
           claims_take_all(sitting->claims, &sitting->tournament.entrants, error);
}

bool sitting_create(Sitting *sitting, Error *error) {
    sitting->is_new = true;
    if (!prepare(sitting, error))
        return false;
    if (!sitting->store)
        sitting->store = store_open(option_database(sitting->arguments), STORE_CREATE, error);
    return sitting->store &&
           tournaments_create(sitting->store, &sitting->tournament, sitting->gate_rules, error);
}

bool sitting_reopen(Sitting *sitting, Error *error) {
    return store_lock_tournament(sitting->store, sitting->tournament.id, error) &&
           prepare(sitting, error) &&
           tournaments_save_running_order(sitting->store, &sitting->tournament, error);
}

void sitting_close(Sitting *sitting) {
    store_close(sitting->store);
    claims_close(sitting->claims);
    tournament_free(&sitting->tournament);
}
