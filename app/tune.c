#include "app/tune.h"

#include "base/file.h"
#include "base/lock.h"
#include "bots/catalog.h"
#include "referee/causes.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool exists(const char *path) {
    return lstat(path, &(struct stat){0}) == 0;
}

/* NULL for anything but a readable plain file; to read a pipe could take for ever. */
static char *read_quietly(const char *path, int limit_mib) {
    struct stat file;
    Error ignored = {0};
    bool is_plain = stat(path, &file) == 0 && S_ISREG(file.st_mode);
    char *text = is_plain ? file_read_text(path, limit_mib, &ignored) : NULL;
    error_clear(&ignored);
    return text;
}

/* The first line of a weights file, by which a run recognises its own output. Caller frees. */
static char *signature(const Tuning *tuning) {
    return string_format("# From run %016" PRIx64 " of kings tune:\n",
                         hash_string(0, tuning->settings));
}

static bool check_out_is_ours(const Tuning *tuning, Error *error) {
    char *text = read_quietly(tuning->request->out, WEIGHTS_FILE_LIMIT_MIB),
         *own = signature(tuning);
    bool is_ours = !exists(tuning->request->out) || (text && string_after(text, own));
    free(text);
    free(own);
    return is_ours ||
           REFUSE_FOR(error, CAUSE_TUNING_FILE_TAKEN,
                      "%s exists, and is not from this run. Remove it", tuning->request->out);
}

static bool resume(Tuning *tuning, Error *error) {
    char *text = read_quietly(tuning->checkpoint, CHECKPOINT_LIMIT_MIB);
    Error cause = {0};
    if (!checkpoint_read(text ? text : "", tuning->settings, &tuning->tuner, &cause))
        error_because(error, ERROR_INPUT, CAUSE_BAD_CHECKPOINT,
                      "cannot resume from %s: %s. To start afresh, remove it", tuning->checkpoint,
                      cause.message);
    else if (tuning->tuner.generation > tuning->request->generations)
        error_because(error, ERROR_INPUT, CAUSE_TUNING_DONE, "%s is already at generation %d",
                      tuning->checkpoint, tuning->tuner.generation);
    error_clear(&cause);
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
    if (exists(tuning->checkpoint) && !resume(tuning, error))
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
    char *path = string_format("%s.lock", tuning->checkpoint);
    int lock = lock_file_open(path, error);
    if (lock >= 0 && lock_take(lock, "tune")) {
        result->is_finished = evolve(tuning, &result->champion, error);
        result->generations_saved = tuning->tuner.generation;
        unlink(path);
    } else if (lock >= 0) {
        error_because(error, ERROR_INPUT, CAUSE_TUNING_FILE_TAKEN,
                      "another kings tune is writing %s. Wait for it", tuning->request->out);
    }
    if (lock >= 0)
        close(lock);
    free(path);
}

static char *checkpoint_path(const char *out) {
    return string_format("%s.checkpoint", out);
}

void tune_find_seed(const char *out, uint64_t *seed) {
    char *path = checkpoint_path(out), *text = read_quietly(path, CHECKPOINT_LIMIT_MIB);
    if (text)
        checkpoint_peek_seed(text, seed);
    free(text);
    free(path);
}

bool tune_run(const TuneRequest *request, const TuneObserver *observer, TuneResult *result,
              Error *error) {
    *result = (TuneResult){0};
    Tuning tuning = {request, observer, .checkpoint = checkpoint_path(request->out),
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
