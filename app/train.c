#include "app/train.h"

#include "app/tune_files.h"
#include "base/clock.h"
#include "base/file.h"
#include "referee/causes.h"

#include <inttypes.h>
#include <unistd.h>

/* A checkpoint holds millions of samples, so it is too large to write after every generation. */
#define BETWEEN_CHECKPOINTS SECONDS(60)

typedef struct {
    const TrainRequest *request;
    const TrainObserver *observer;
    char *checkpoint; /* its path */
    Trainer trainer;
} Training;

static bool resume(Training *training, Error *error) {
    const TrainRequest *request = training->request;
    const Recipe *wanted = &request->recipe, *saved = &training->trainer.recipe;
    Error cause = {0};
    if (trainer_load(&training->trainer, training->checkpoint, &cause) &&
        (saved->generations != wanted->generations || saved->games != wanted->games ||
         (request->has_own_seed && saved->seed != wanted->seed)))
        error_set(&cause, ERROR_INPUT,
                  "it is of a run with %d generations of %d pairs, on seed %" PRIu64,
                  saved->generations, saved->games / 2, saved->seed);
    return !cause.kind || tune_file_refuse(training->checkpoint, &cause, error);
}

/* Saved before any game too, to keep the seed and to find a full disk early. */
static bool begin(Training *training, Error *error) {
    if (tune_file_exists(training->checkpoint))
        return resume(training, error);
    training->trainer = trainer_new(training->request->recipe);
    return trainer_save(&training->trainer, training->checkpoint, error);
}

static bool report(void *context, int games_begun) {
    const Training *training = context;
    const TrainObserver *observer = training->observer;
    observer->on_progress(observer->context, &training->trainer, games_begun);
    return !*observer->stop;
}

/* False if it failed or was stopped. */
static bool train(Training *training, Error *error) {
    const TrainObserver *observer = training->observer;
    Trainer *trainer = &training->trainer;
    observer->on_begin(observer->context, trainer);
    Micros saved_at = clock_steady();
    while (trainer->generation < trainer->recipe.generations) {
        bool is_stopped = *observer->stop ||
                          !trainer_advance(trainer, training->request->threads, report, training);
        if (is_stopped || clock_steady() - saved_at > BETWEEN_CHECKPOINTS) {
            if (!trainer_save(trainer, training->checkpoint, error) || is_stopped)
                return false;
            saved_at = clock_steady();
        }
        observer->on_generation(observer->context, trainer);
    }
    return true;
}

static bool check_out_is_free(const char *out, Error *error) {
    return !tune_file_exists(out) ||
           REFUSE_FOR(error, CAUSE_TUNING_FILE_TAKEN, "%s exists. Remove it", out);
}

static void finish(const Training *training, Error *error) {
    NeuralNet *network = trainer_network(&training->trainer);
    /* Checked again, since hours may have passed. */
    if (check_out_is_free(training->request->out, error) &&
        network_write(network, training->request->out, error))
        unlink(training->checkpoint);
    free(network);
}

int train_run(const TrainRequest *request, const TrainObserver *observer, Error *error) {
    if (!file_check_writable(request->out, error) || !check_out_is_free(request->out, error))
        return 0;
    Training training = {request, observer, tune_file_checkpoint(request->out)};
    int lock = tune_file_lock(training.checkpoint, request->out, error);
    if (lock >= 0) {
        if (begin(&training, error) && train(&training, error))
            finish(&training, error);
        tune_file_unlock(training.checkpoint, lock);
    }
    trainer_free(&training.trainer);
    free(training.checkpoint);
    return training.trainer.generation;
}
