#include "bots/train/trainer.h"

#include "base/batch.h"
#include "base/blob.h"

#include <math.h>
#include <string.h>

/* Early games are poor whatever they cost, so the nodes for a move grow as training goes on. */
enum { FIRST_NODES = 60, LAST_NODES = 400 };
/* A game gives about 60 samples, so each is learnt from about seven times. */
enum { DRAWS_FOR_A_GAME = 400, MOST_KEPT = 5000000 };

static const float FIRST_RATE = 0.012F, LAST_RATE = 0.0002F;

Trainer trainer_new(Recipe recipe) {
    Trainer trainer = {.recipe = recipe, .model = NEW(Model)};
    model_start(trainer.model, rng_seeded(hash_string(recipe.seed, "start")));
    return trainer;
}

void trainer_free(Trainer *trainer) {
    free(trainer->model);
    free(trainer->samples.items);
}

NeuralNet *trainer_network(const Trainer *trainer) {
    NeuralNet *network = network_new();
    model_quantize(trainer->model, network);
    return network;
}

enum { LEARNING_JOB = 0 };

typedef struct {
    const Trainer *trainer;
    double progress; /* from 0 in the first generation to 1 in the last */
    NeuralNet *network;
    Model *model;
    double error;
    Samples *games; /* by job */
    bool (*report)(void *context, int games_begun);
    void *context;
} Generation;

static void work(void *context, int thread, int job) {
    (void)thread;
    Generation *generation = context;
    const Trainer *trainer = generation->trainer;
    const Samples *samples = &trainer->samples;
    uint64_t seed = hash_number(trainer->recipe.seed, (uint64_t)trainer->generation);
    Rng rng = rng_seeded(hash_number(seed, (uint64_t)job));
    if (job != LEARNING_JOB) {
        int nodes = FIRST_NODES + (int)((LAST_NODES - FIRST_NODES) * generation->progress);
        selfplay_game(generation->network, nodes, rng, &generation->games[job]);
    } else if (samples->count > 0) {
        int batches = 1 + trainer->recipe.games * DRAWS_FOR_A_GAME / BATCH_SAMPLES;
        float rate = FIRST_RATE + (LAST_RATE - FIRST_RATE) * (float)generation->progress;
        generation->error =
            sqrt(model_fit(generation->model, samples->items, samples->count, batches, rate, rng));
    }
}

static bool pass_report_on(void *context, int jobs_begun) {
    const Generation *generation = context;
    return generation->report(generation->context, jobs_begun - 1);
}

/* Old samples have poor labels, so only those of the later half of the generations are kept. */
static void forget_oldest(Trainer *trainer, int fresh) {
    Samples *samples = &trainer->samples;
    int64_t wanted = (int64_t)fresh * (1 + trainer->generation / 2);
    int kept = (int)LESSER(wanted, LESSER(samples->count, MOST_KEPT));
    memmove(samples->items, samples->items + samples->count - kept, (size_t)kept * sizeof(Sample));
    samples->count = kept;
}

static void take_in(Trainer *trainer, const Generation *generation) {
    int before = trainer->samples.count;
    for (int job = 1; job <= trainer->recipe.games; job++)
        FOR_EACH (Sample, sample, &generation->games[job])
            LIST_PUSH(&trainer->samples, *sample);
    *trainer->model = *generation->model;
    trainer->error = generation->error;
    trainer->generation++;
    forget_oldest(trainer, trainer->samples.count - before);
}

bool trainer_advance(Trainer *trainer, int threads, bool (*report)(void *context, int games_begun),
                     void *context) {
    int jobs = 1 + trainer->recipe.games;
    Generation generation = {.trainer = trainer,
                             .progress = (double)trainer->generation /
                                         GREATER(trainer->recipe.generations - 1, 1),
                             .network = trainer_network(trainer),
                             .model = NEW(Model),
                             .games = NEW_ARRAY(Samples, jobs),
                             .report = report,
                             .context = context};
    *generation.model = *trainer->model;
    bool is_done = batch_run(&(Batch){jobs, threads, work, pass_report_on, &generation});
    if (is_done)
        take_in(trainer, &generation);
    for (int job = 0; job < jobs; job++)
        free(generation.games[job].items);
    free(generation.games);
    free(generation.model);
    free(generation.network);
    return is_done;
}

/* A checkpoint holds this, the model and the samples, each as it lies in memory. */
typedef struct {
    Recipe recipe;
    int generation, samples;
} Header;

static const BlobKind CHECKPOINT = {"training checkpoint", 1, 512};

bool trainer_save(const Trainer *trainer, const char *path, Error *error) {
    Header header = {trainer->recipe, trainer->generation, trainer->samples.count};
    Text blob = blob_begin(CHECKPOINT);
    text_append(&blob, (const char *)&header, sizeof header);
    text_append(&blob, (const char *)trainer->model, sizeof(Model));
    FOR_EACH (Sample, sample, &trainer->samples)
        text_append(&blob, (const char *)sample, sizeof *sample);
    return blob_write(&blob, path, error);
}

static bool decode(Trainer *trainer, const Text *content) {
    Header header;
    size_t samples_at = sizeof header + sizeof(Model);
    if (content->length < samples_at)
        return false;
    memcpy(&header, content->bytes, sizeof header);
    if (content->length - samples_at != (size_t)header.samples * sizeof(Sample))
        return false;
    *trainer = (Trainer){header.recipe,
                         header.generation,
                         NEW(Model),
                         {NEW_ARRAY(Sample, header.samples), header.samples, header.samples}};
    memcpy(trainer->model, content->bytes + sizeof header, sizeof(Model));
    memcpy(trainer->samples.items, content->bytes + samples_at, content->length - samples_at);
    return true;
}

bool trainer_load(Trainer *trainer, const char *path, Error *error) {
    Text content = {0};
    if (blob_read(CHECKPOINT, path, &content, error) && !decode(trainer, &content))
        error_set(error, ERROR_INPUT, "%s was made by another build of kings", path);
    text_free(&content);
    return !error->kind;
}
