/*
 * Games that went alike form one job. Threads take the jobs in turn, and each analysis is stored as
 * soon as it is made, so work that was stopped carries on from there the next time.
 */
#include "app/analyse.h"

#include "app/solve.h"
#include "base/batch.h"
#include "bots/engine/judge.h"
#include "db/analyses.h"
#include "db/games.h"
#include "reports/board.h"

#include <uv.h>

/* Losses with the same play, side by side in the order. One with a stored analysis comes first. */
typedef struct {
    LostGame **losses;
    int count;
} Job;

typedef struct {
    const AnalyseOptions *options;
    LIST(Job) jobs;
    uv_mutex_t lock; /* for all that follows */
    Store *store;    /* NULL if nothing is to be stored */
    int done;
    Error *error;
} AnalysisRun;

static bool load(Store *store, const GameIds *ids, int effort, LostGames *losses, Error *error) {
    StoredGame game = {0};
    for (int i = 0; i < ids->count && games_load_another(store, ids->items[i], &game, error); i++) {
        const GameRecord *record = &game.record;
        const Entrant *winner = entrant_in_seat(&game.tournament, record, record->winner),
                      *loser =
                          entrant_in_seat(&game.tournament, record, seat_other(record->winner));
        LostGame loss = {*record, string_copy(loser->name), string_copy(winner->name)};
        loss.was_stored = analyses_find(store, record, JUDGE_NAME, &loss.analysis) &&
                          loss.analysis.effort >= effort;
        LIST_PUSH(losses, loss);
        game.record = (GameRecord){0}; /* the loss has taken it over */
    }
    stored_game_free(&game);
    return !error->kind;
}

static int compare_play(const LostGame *a, const LostGame *b) {
    uint64_t ours = record_fingerprint(&a->record), theirs = record_fingerprint(&b->record);
    return ours != theirs ? (ours > theirs) - (ours < theirs) : a->record.given - b->record.given;
}

static int compare_losses(const void *left, const void *right) {
    const LostGame *a = *(LostGame *const *)left, *b = *(LostGame *const *)right;
    int play = compare_play(a, b);
    return play ? play : b->was_stored - a->was_stored;
}

static void plan(AnalysisRun *work, LostGame **order, int count) {
    qsort(order, (size_t)count, sizeof(LostGame *), compare_losses);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_play(order[first], order[end]) == 0)
            end++;
        if (!order[end - 1]->was_stored)
            LIST_PUSH(&work->jobs, ((Job){order + first, end - first}));
    }
}

static void store_analysis(AnalysisRun *work, const LostGame *loss) {
    Error why = {0};
    if (work->store &&
        !analyses_save(work->store, &loss->record, &loss->analysis, JUDGE_NAME, &why)) {
        work->options->on_unstored(work->options->context, &why);
        work->store = NULL;
    }
    error_clear(&why);
}

static void finish(AnalysisRun *work, Job job) {
    for (int i = 0; i < job.count; i++) {
        LostGame *loss = job.losses[i];
        if (loss->was_stored)
            continue;
        loss->analysis = job.losses[0]->analysis;
        store_analysis(work, loss);
    }
    work->options->on_progress(work->options->context, ++work->done, work->jobs.count);
}

static void do_job(void *context, int thread, int number) {
    (void)thread;
    AnalysisRun *work = context;
    Job job = work->jobs.items[number];
    LostGame *first = job.losses[0];
    SolveOptions limits = {.effort = work->options->effort, .stop = work->options->stop};
    if (*limits.stop)
        return;
    Error error = {0};
    bool is_done =
        first->was_stored || (solve_game(&first->record, &limits, &first->analysis, &error) &&
                              !first->analysis.was_interrupted);
    uv_mutex_lock(&work->lock);
    error_copy(work->error, &error);
    if (is_done)
        finish(work, job);
    uv_mutex_unlock(&work->lock);
    error_clear(&error);
}

static bool has_not_failed(void *context, int jobs_begun) {
    (void)jobs_begun;
    AnalysisRun *work = context;
    uv_mutex_lock(&work->lock);
    bool has_failed = work->error->kind;
    uv_mutex_unlock(&work->lock);
    return !has_failed;
}

bool analyse_games(Store *store, const GameIds *games, const AnalyseOptions *options,
                   LostGames *losses, Error *error) {
    if (games->count > MOST_LOSSES)
        return REFUSE(error, "that is %d games, and at most %d can be analysed at a time",
                      games->count, MOST_LOSSES);
    if (!load(store, games, options->effort, losses, error) || losses->count == 0)
        return !error->kind;
    LostGame **order = NEW_ARRAY(LostGame *, losses->count);
    for (int i = 0; i < losses->count; i++)
        order[i] = &losses->items[i];
    AnalysisRun work = {options, .store = options->stores ? store : NULL, .error = error};
    plan(&work, order, losses->count);
    uv_mutex_init(&work.lock);
    if (work.jobs.count > 0) {
        options->on_progress(options->context, 0, work.jobs.count);
        batch_run(&(Batch){work.jobs.count, LESSER(options->threads, work.jobs.count), do_job,
                           has_not_failed, &work});
    }
    uv_mutex_destroy(&work.lock);
    free(work.jobs.items);
    free(order);
    return !error->kind;
}
