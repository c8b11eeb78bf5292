#include "cli/training.h"

#include "app/train.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/setup.h"
#include "cli/terminal.h"

#include <inttypes.h>
#include <string.h>

/* With seed 1, these make the shipped network. */
enum { DEFAULT_GENERATIONS = 200, DEFAULT_PAIRS = 500 };
enum { MOST_GENERATIONS = 100000, MOST_PAIRS = 100000, NOTICES = 20 };

static long long games_done(const Trainer *trainer) {
    return (long long)trainer->generation * trainer->recipe.games;
}

static void announce(void *progress, const Trainer *trainer) {
    const Recipe *recipe = &trainer->recipe;
    *(Progress *)progress = progress_begin(games_done(trainer));
    progress_notice(progress, "Training neural: %d generations of %d games, seed %" PRIu64 ".",
                    recipe->generations, recipe->games, recipe->seed);
    if (trainer->generation > 0)
        progress_notice(progress, "Resuming after generation %d.", trainer->generation);
}

static void show_bar(void *progress, const Trainer *trainer, int games_begun) {
    progress_show_bar(progress, games_done(trainer) + games_begun,
                      (long long)trainer->recipe.generations * trainer->recipe.games, "games");
}

/* The first generation has nothing to learn from yet. */
static void show_generation(void *progress, const Trainer *trainer) {
    int generations = trainer->recipe.generations;
    if (trainer->generation > 1 && trainer->generation % GREATER(generations / NOTICES, 1) == 0)
        progress_notice(progress, "Generation %d of %d: %d positions kept, error %.1f%%",
                        trainer->generation, generations, trainer->samples.count,
                        100 * trainer->error);
}

static bool read_request(const Arguments *arguments, TrainRequest *request, Error *error) {
    if (strchr(arguments->words[0], ':'))
        return REFUSE(error, "a network is trained from nothing, so give neural without settings");
    Recipe *recipe = &request->recipe;
    int pairs = DEFAULT_PAIRS;
    *request = (TrainRequest){{setup_any_seed(), DEFAULT_GENERATIONS},
                              option_given(arguments, OPTION_SEED),
                              .out = option_string(arguments, OPTION_OUT, "neural.network")};
    option_int(arguments, OPTION_GENERATIONS, 2, MOST_GENERATIONS, &recipe->generations, error);
    option_int(arguments, OPTION_PAIRS, 1, MOST_PAIRS, &pairs, error);
    option_threads(arguments, &request->threads, error);
    option_seed(arguments, &recipe->seed, error);
    recipe->games = 2 * pairs;
    return !error->kind;
}

ExitCode training_run(const Arguments *arguments, Error *error) {
    TrainRequest request;
    if (!read_request(arguments, &request, error))
        return EXIT_BAD_INPUT;
    Progress progress = progress_begin(0);
    TrainObserver observer = {&interrupt_signal, announce, show_bar, show_generation, &progress};
    interrupt_catch();
    int saved = train_run(&request, &observer, error);
    progress_clear(&progress);
    if (error->kind)
        return EXIT_DONE;
    if (saved == request.recipe.generations) {
        terminal_print(stdout, "Wrote %s. Play it as neural:network=%s\n", request.out,
                       request.out);
        return EXIT_DONE;
    }
    terminal_paragraph(stderr,
                       "Stopped with %d of %d generations saved in %s.checkpoint. Run the same "
                       "command again to resume.",
                       saved, request.recipe.generations, request.out);
    return (ExitCode)(EXIT_SIGNALLED + interrupt_signal);
}
