#include "app/tune.h"
#include "bots/catalog.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/progress.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "cli/training.h"
#include "cli/tuning.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { DEFAULT_POPULATION = 50, DEFAULT_GENERATIONS = 30, DEFAULT_PAIRS = 100 };

typedef struct {
    const TuneRequest *request;
    const Tuner *tuner; /* while it runs */
    Progress progress;
} Display;

typedef struct {
    char text[32];
} Figure;

static Figure figure(const TuneRequest *request, double fitness) {
    Figure figure;
    if (request->opponents[0])
        snprintf(figure.text, sizeof figure.text, "%.1f%%", 100 * fitness);
    else
        snprintf(figure.text, sizeof figure.text, "%.1f turns", fitness);
    return figure;
}

static long long pairs_in(const Tuner *tuner, int generations) {
    return (long long)generations * tuner->size * tuner->pairs;
}

static void show_bar(void *context, int pairs_begun) {
    Display *display = context;
    const Tuner *tuner = display->tuner;
    progress_show_bar(&display->progress, pairs_in(tuner, tuner->generation) + pairs_begun,
                      pairs_in(tuner, display->request->generations) + tuner_playoff_pairs(tuner),
                      "pairs");
}

static void announce(void *context, const Tuner *tuner) {
    Display *display = context;
    Progress *progress = &display->progress;
    display->tuner = tuner;
    *progress = progress_begin(pairs_in(tuner, tuner->generation));
    progress_notice(progress, "Tuning %s: %d individuals, %d pair%s each, seed %" PRIu64 ".",
                    tuner->strategy->name, tuner->size, tuner->pairs, plural(tuner->pairs),
                    tuner->evaluator.seed);
    if (tuner->generation > 0)
        progress_notice(progress, "Resuming after generation %d.", tuner->generation);
    long long fresh = cycle_fresh_count(&tuner->evaluator.openings);
    if (tuner_openings_needed(tuner, display->request->generations) > fresh)
        progress_notice(progress,
                        "Warning: openings come round again after the first %lld, so the last "
                        "figure may flatter the weights.",
                        fresh);
}

static void show_generation(void *context, GenerationFitness fitness) {
    Display *display = context;
    const TuneRequest *request = display->request;
    progress_notice(&display->progress, "Generation %d of %d: best %s, mean %s",
                    display->tuner->generation, request->generations,
                    figure(request, fitness.best).text, figure(request, fitness.mean).text);
    show_bar(display, 0);
}

static void report(const TuneRequest *request, const Champion *champion) {
    if (champion->is_unchanged)
        puts("Nothing beat the starting weights in both the play-off and the rematch, so they are "
             "kept.");
    else
        printf(
            "Over %d further pairs, the play-off's winner made %s and the starting weights %s.\n",
            champion->pairs, figure(request, champion->fitness).text,
            figure(request, champion->initial_fitness).text);
    terminal_print(stdout, "Wrote %s. Play it as %s:weights=%s\n", request->out,
                   catalog_find(request->spec)->name, request->out);
}

static ExitCode tune(const TuneRequest *request, Error *error) {
    Display display = {request};
    TuneObserver observer = {&interrupt_signal, announce, show_bar, show_generation, &display};
    TuneResult result;
    interrupt_catch();
    tune_run(request, &observer, &result, error);
    progress_clear(&display.progress);
    if (result.is_finished)
        report(request, &result.champion);
    if (result.is_finished || error->kind)
        return EXIT_DONE;
    terminal_paragraph(stderr,
                       "Stopped with %d of %d generations saved in %s.checkpoint. Run the same "
                       "command again to resume.",
                       result.generations_saved, request->generations, request->out);
    return (ExitCode)(EXIT_SIGNALLED + interrupt_signal);
}

static bool read_numbers(const Arguments *arguments, TuneRequest *request, Error *error) {
    return option_int(arguments, OPTION_POPULATION, MIN_POPULATION, MAX_POPULATION,
                      &request->population, error) &&
           option_int(arguments, OPTION_GENERATIONS, 1, MAX_GENERATIONS, &request->generations,
                      error) &&
           option_int(arguments, OPTION_PAIRS, 1, MAX_TUNING_PAIRS, &request->pairs, error);
}

/* Cuts "A + B" into specs, in place. */
static bool split_opponents(char *list, TuneRequest *request, Error *error) {
    static const char AND[] = " + ";
    for (int count = 0; list; count++) {
        if (count == MAX_OPPONENTS)
            return REFUSE(error, "there may be at most %d", MAX_OPPONENTS);
        char *end = strstr(list, AND);
        if (end)
            *end = '\0';
        request->opponents[count] = string_trim(list);
        if (!evaluator_check_player(request->opponents[count], error))
            return false;
        list = end ? end + strlen(AND) : NULL;
    }
    return true;
}

static bool read_players(const Arguments *arguments, char *opponents, TuneRequest *request,
                         Error *error) {
    const char *fitness = option_string(arguments, OPTION_FITNESS, "games");
    bool is_solo = strcasecmp(fitness, "solo") == 0;
    if (!is_solo && strcasecmp(fitness, "games") != 0)
        return REFUSE(error, "--fitness takes games or solo, not \"%s\"", fitness);
    if (is_solo && option_given(arguments, OPTION_OPPONENT))
        return REFUSE(error, "--fitness solo and --opponent do not go together; choose one");
    if (!option_threads(arguments, &request->threads, error) ||
        !evaluator_check_player(request->spec, error))
        return false;
    if (!is_solo && !split_opponents(opponents, request, error))
        error_prefix(error, "--opponent");
    return !error->kind;
}

/* A command that gives the same weights. Caller frees. */
static char *describe_recipe(const Arguments *arguments, const TuneRequest *request) {
    static const OptionId AS_GIVEN[] = {OPTION_FITNESS, OPTION_OPPONENT, OPTION_OPENINGS,
                                        OPTION_SIZES};
    Text text = {0};
    text_add(&text, "kings tune ");
    text_add_shell_word(&text, arguments->words[0]);
    text_format(&text, " --population %d --generations %d --pairs %d --seed %" PRIu64,
                request->population, request->generations, request->pairs, request->seed);
    for (size_t i = 0; i < COUNT_OF(AS_GIVEN); i++) {
        if (!option_given(arguments, AS_GIVEN[i]))
            continue;
        text_format(&text, " --%s ", OPTIONS[AS_GIVEN[i]].name);
        text_add_shell_word(&text, arguments->values[AS_GIVEN[i]]);
    }
    return text_take(&text);
}

static ExitCode breed(const Arguments *arguments, Error *error) {
    TuneRequest request = {.spec = arguments->words[0],
                           .population = DEFAULT_POPULATION,
                           .generations = DEFAULT_GENERATIONS,
                           .pairs = DEFAULT_PAIRS};
    Tournament shared = setup_simulation_defaults();
    char *opponents = string_copy(option_string(arguments, OPTION_OPPONENT, request.spec));
    char *usual_out = NULL, *recipe = NULL;
    ExitCode code = EXIT_DONE;
    if (read_numbers(arguments, &request, error) &&
        read_players(arguments, opponents, &request, error)) {
        usual_out = string_format("%s.weights", catalog_find(request.spec)->name);
        request.out = option_string(arguments, OPTION_OUT, usual_out);
        tune_find_seed(request.out, &shared.seed);
    }
    if (!error->kind && setup_read_options(arguments, &shared, error) &&
        openings_have_moves(&shared.openings))
        error_set(error, ERROR_INPUT,
                  "%s has lines with moves, which only tuning with --param can use. Give only "
                  "sizes and start squares",
                  shared.opening_source);
    if (!error->kind) {
        openings_drop_repeats(&shared.openings);
        request.seed = shared.seed;
        request.sizes = shared.sizes;
        request.openings = &shared.openings;
        request.recipe = recipe = describe_recipe(arguments, &request);
        code = tune(&request, error);
    }
    tournament_free(&shared);
    free(opponents);
    free(usual_out);
    free(recipe);
    return code;
}

typedef enum { BY_SPSA = 1, BY_BREEDING = 2, BY_TRAINING = 4 } Method;

/* Each method has options that would mean nothing to the others. The rest are for SPSA alone. */
static bool check_options(const Arguments *arguments, Method method, Error *error) {
    enum { ANY = BY_SPSA | BY_BREEDING | BY_TRAINING };
    static const unsigned USERS[OPTION_COUNT] = {[OPTION_OUT] = ANY,
                                                 [OPTION_PAIRS] = ANY,
                                                 [OPTION_SEED] = ANY,
                                                 [OPTION_CONCURRENCY] = ANY,
                                                 [OPTION_OPENINGS] = BY_SPSA | BY_BREEDING,
                                                 [OPTION_SIZES] = BY_SPSA | BY_BREEDING,
                                                 [OPTION_GENERATIONS] = BY_BREEDING | BY_TRAINING,
                                                 [OPTION_POPULATION] = BY_BREEDING,
                                                 [OPTION_FITNESS] = BY_BREEDING,
                                                 [OPTION_OPPONENT] = BY_BREEDING};
    for (OptionId id = NO_OPTION + 1; id < OPTION_COUNT; id++) {
        if (!option_given(arguments, id) || (USERS[id] ? USERS[id] : BY_SPSA) & method)
            continue;
        if (method == BY_TRAINING)
            return REFUSE(error, "--%s is not for training a network", OPTIONS[id].name);
        return REFUSE(error, "--%s is for %s", OPTIONS[id].name,
                      method == BY_SPSA ? "breeding a shipped strategy's weights, without --param"
                                        : "tuning with --param");
    }
    return true;
}

static Method method_of(const Arguments *arguments) {
    const char *word = arguments->words[0];
    /* Without --param too, where it was clearly meant. A file of weights may have any name. */
    if (option_given(arguments, OPTION_PARAM) ||
        (catalog_find(word) ? strstr(word, "={") && !strstr(word, "weights={")
                            : strchr(word, '{') || strstr(word, "cmd:")))
        return BY_SPSA;
    return catalog_find(word) == &STRATEGY_NEURAL ? BY_TRAINING : BY_BREEDING;
}

static ExitCode run_tune(const Arguments *arguments, Error *error) {
    Method method = method_of(arguments);
    if (!check_options(arguments, method, error))
        return EXIT_DONE;
    if (method == BY_TRAINING)
        return training_run(arguments, error);
    return method == BY_SPSA ? tuning_run(arguments, error) : breed(arguments, error);
}

const Command COMMAND_TUNE = {
    .name = "tune",
    .operands = "BOT",
    .summary = "Find better values for a bot's numbers",
    .details = "With --param, SPSA tunes the numbers that replace each {NAME} in a command or in\n"
               "a strategy's settings. The result is then gated against the start, and the exit\n"
               "code is the gate's. Run the same command to resume, or raise --steps to go on.\n"
               "\n"
               "Without --param, a genetic algorithm breeds the weights that a shipped strategy\n"
               "loads. Each generation is saved in FILE.checkpoint: run the same command to\n"
               "resume, or raise --generations to go on.\n"
               "\n"
               "For neural, it trains a new network from nothing, by games against itself. That\n"
               "takes about ten minutes on two cores. Run the same command to resume. Its only\n"
               "options are --generations, --pairs, --seed, --out and --concurrency.\n",
    .example = "kings tune 'cmd:EDGE={edge} ./start' --param edge=6:0:30\n"
               "  kings tune forager --generations 20 --out mine.weights",
    .min_words = 1,
    .max_words = 1,
    .hints = {.strategies = true},
    .options = {{OPTION_PARAM, .repeats = true},
                {OPTION_STEPS},
                {OPTION_PAIRS,
                 "pairs of games in each step, up to 1000 (default: 8), or for each "
                 "individual in a generation, up to 100000 (default: 100, or 500 for neural)"},
                {OPTION_OUT,
                 "where to save the steps (default: NAME.tuning), or the bred weights "
                 "(default: STRATEGY.weights) or the network (default: neural.network)"},
                RANDOM_OPENINGS_OPTION,
                {OPTION_SIZES},
                {OPTION_SEED, "the same seed gives the same result (default: the checkpoint's, or "
                              "chosen and printed)"},
                {OPTION_CONCURRENCY, "most games at once (default: one a core)"},
                {OPTION_ELO0, "a gain that should fail the gate (default: 0)"},
                {OPTION_ELO1, "a gain that should pass the gate (default: 10)"},
                {OPTION_ALPHA},
                {OPTION_BETA},
                {OPTION_STRICT},
                GATE_OPTIONS,
                {OPTION_DB},
                {OPTION_TIMEOUT},
                {OPTION_MARGIN},
                {OPTION_NO_CLOCK},
                {OPTION_GRACE, "how long a bot may take to start, if more than 30"},
                {OPTION_TRACE},
                OUTPUT_OPTIONS,
                {OPTION_POPULATION},
                {OPTION_GENERATIONS},
                {OPTION_FITNESS},
                {OPTION_OPPONENT, "the shipped bot to breed against, or up to 4 as 'A + B' "
                                  "(default: the strategy, with the weights it starts from)"}},
    .run = run_tune,
};
