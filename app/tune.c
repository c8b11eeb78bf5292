#include "app/tune.h"

#include "app/tune_files.h"
#include "base/file.h"
#include "bots/catalog.h"
#include "referee/causes.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    const TuneRequest *request;
    const TuneObserver *observer;
    Tuner tuner;
    char *settings;   /* everything that affects the result, as lines for the checkpoint */
    char *checkpoint; /* its path */
} Tuning;

/* Describes what was loaded rather than the spec, since a weights file may have changed. */
static void describe_player(const char *role, const Bot *bot, Text *text) {
    const Strategy *strategy = bot->strategy;
    text_format(text, "%s = %s", role, strategy->name);
    for (int i = 0; i < MAX_SETTINGS && strategy->settings[i].key; i++)
        if (!strategy->settings[i].is_file)
            text_format(text, " %s=%d", strategy->settings[i].key, bot->values.numbers[i]);
    text_add(text, "\n");
    for (int i = 0; i < weights_count(strategy->weights); i++)
        text_format(text, "%s's %s = %.15g\n", role, strategy->weights[i].key,
                    bot->weights.values[i]);
}

static char *describe_settings(const Tuner *tuner, SizeSet sizes) {
    const Evaluator *evaluator = &tuner->evaluator;
    char *size_list = sizes_text(sizes);
    Text text = {0};
    text_format(&text, "seed = %" PRIu64 "\npopulation = %d\npairs = %d\nfitness = %s\n",
                evaluator->seed, tuner->size, tuner->pairs,
                evaluator->opponent_count ? "games" : "solo");
    text_format(&text, "sizes = %s\nopenings = %016" PRIx64 "\n", size_list,
                cycle_fingerprint(&evaluator->openings));
    describe_player("strategy", &evaluator->players->candidate, &text);
    for (int i = 0; i < evaluator->opponent_count; i++)
        describe_player("opponent", &evaluator->players->opponents[i], &text);
    free(size_list);
    return text_take(&text);
}

/* The first line of a weights file, by which a run recognises its own output. Caller frees. */
static char *signature(const Tuning *tuning) {
    return string_format("# From run %016" PRIx64 " of kings tune:\n",
                         hash_string(0, tuning->settings));
}

static bool check_out_is_ours(const Tuning *tuning, Error *error) {
    char *text = tune_file_read(tuning->request->out, WEIGHTS_FILE_LIMIT_MIB),
         *own = signature(tuning);
    bool is_ours = !tune_file_exists(tuning->request->out) || (text && string_after(text, own));
    free(text);
    free(own);
    return is_ours ||
           REFUSE_FOR(error, CAUSE_TUNING_FILE_TAKEN,
                      "%s exists, and is not from this run. Remove it", tuning->request->out);
}

static bool resume(Tuning *tuning, Error *error) {
    char *text = tune_file_read(tuning->checkpoint, CHECKPOINT_LIMIT_MIB);
    Error cause = {0};
    if (!checkpoint_read(text ? text : "", tuning->settings, &tuning->tuner, &cause))
        tune_file_refuse(tuning->checkpoint, &cause, error);
    else if (tuning->tuner.generation > tuning->request->generations)
        error_because(error, ERROR_INPUT, CAUSE_TUNING_DONE, "%s is already at generation %d",
                      tuning->checkpoint, tuning->tuner.generation);
    free(text);
    return !error->kind;
}

static bool save_checkpoint(const Tuning *tuning, Error *error) {
    char *text = checkpoint_write(&tuning->tuner, tuning->settings);
    bool saved = file_replace_text(tuning->checkpoint, text, error);
    free(text);
    return saved;
}

static bool save_weights(const Tuning *tuning, const Weights *weights, Error *error) {
    const Strategy *strategy = tuning->tuner.strategy;
    char *own = signature(tuning);
    Text text = {0};
    text_format(&text, "%s# ", own);
    /* A line end in a file's name must not end the comment. */
    for (const char *next = tuning->request->recipe; *next; next++)
        text_append(&text, strchr("\r\n", *next) ? "?" : next, 1);
    text_add(&text, "\n");
    weights_write(strategy->name, strategy->weights, weights, &text);
    /* Checked again, since hours may have passed. */
    bool saved = check_out_is_ours(tuning, error) &&
                 file_replace_text(tuning->request->out, text_string(&text), error);
    text_free(&text);
    free(own);
    return saved;
}

/* False if it failed or was stopped. */
static bool evolve(Tuning *tuning, Champion *champion, Error *error) {
    const TuneObserver *observer = tuning->observer;
    Tuner *tuner = &tuning->tuner;
    if (tune_file_exists(tuning->checkpoint) && !resume(tuning, error))
        return false;
    /* Saved before any game too, to keep the seed and to find a full disk early. */
    if (!check_out_is_ours(tuning, error) || !save_checkpoint(tuning, error))
        return false;
    if (observer->on_begin)
        observer->on_begin(observer->context, tuner);
    while (tuner->generation < tuning->request->generations) {
        GenerationFitness fitness;
        if (!tuner_advance(tuner, &fitness) || !save_checkpoint(tuning, error))
            return false;
        if (observer->on_generation)
            observer->on_generation(observer->context, fitness);
    }
    if (!tuner_choose_champion(tuner, champion))
        return false;
    return save_weights(tuning, &champion->weights, error);
}

static void evolve_under_lock(Tuning *tuning, TuneResult *result, Error *error) {
    int lock = tune_file_lock(tuning->checkpoint, tuning->request->out, error);
    if (lock < 0)
        return;
    result->is_finished = evolve(tuning, &result->champion, error);
    result->generations_saved = tuning->tuner.generation;
    tune_file_unlock(tuning->checkpoint, lock);
}

void tune_find_seed(const char *out, uint64_t *seed) {
    char *path = tune_file_checkpoint(out);
    tune_file_find_seed(path, seed);
    free(path);
}

bool tune_run(const TuneRequest *request, const TuneObserver *observer, TuneResult *result,
              Error *error) {
    *result = (TuneResult){0};
    Tuning tuning = {request, observer, .checkpoint = tune_file_checkpoint(request->out),
                     .tuner = {.strategy = catalog_find(request->spec),
                               .size = request->population,
                               .pairs = request->pairs}};
    Evaluator *evaluator = &tuning.tuner.evaluator;
    if (evaluator_open(evaluator, request->spec, request->opponents, request->threads, error) &&
        file_check_writable(request->out, error)) {
        evaluator->seed = request->seed;
        evaluator->openings = cycle_shuffled(request->openings, request->seed);
        evaluator->stop = observer->stop;
        evaluator->report = observer->on_progress;
        evaluator->context = observer->context;
        tuning.settings = describe_settings(&tuning.tuner, request->sizes);
        evolve_under_lock(&tuning, result, error);
    }
    tuner_free(&tuning.tuner);
    free(tuning.settings);
    free(tuning.checkpoint);
    return !error->kind;
}
