#include "base/machine.h"
#include "bots/catalog.h"
#include "cli/commands.h"
#include "cli/setup.h"
#include "cli/tuning.h"
#include "referee/arena/address.h"

#include <inttypes.h>
#include <strings.h>

enum { DEFAULT_POPULATION = 50, DEFAULT_GENERATIONS = 30, DEFAULT_PAIRS = 100 };

static bool read_numbers(const Arguments *arguments, Tuning *tuning, Error *error) {
    return option_int(arguments, OPTION_POPULATION, MIN_POPULATION, MAX_POPULATION,
                      &tuning->tuner.size, error) &&
           option_int(arguments, OPTION_GENERATIONS, 1, MAX_GENERATIONS, &tuning->generations,
                      error) &&
           option_int(arguments, OPTION_PAIRS, 1, MAX_TUNING_PAIRS, &tuning->tuner.pairs, error);
}

static bool open_players(const Arguments *arguments, Tuner *tuner, Error *error) {
    const char *spec = arguments->words[0],
               *fitness = option_string(arguments, OPTION_FITNESS, "games");
    bool is_solo = strcasecmp(fitness, "solo") == 0;
    if (!is_solo && strcasecmp(fitness, "games") != 0)
        return REFUSE(error, "--fitness takes games or solo, not \"%s\"", fitness);
    if (is_solo && option_given(arguments, OPTION_OPPONENT))
        return REFUSE(error, "--fitness solo and --opponent do not go together; choose one");
    int threads = machine_cores();
    tuner->strategy = catalog_find(spec);
    return option_int(arguments, OPTION_CONCURRENCY, 1, INT32_MAX, &threads, error) &&
           assessor_open(&tuner->assessor, spec,
                         is_solo ? NULL : option_string(arguments, OPTION_OPPONENT, spec),
                         LESSER(threads, MAX_INSTANCES), error);
}

/* By what was loaded, not by how it was spelt: a file may change under the same name. */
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
    const Assessor *assessor = &tuner->assessor;
    char *size_list = sizes_text(sizes);
    Text text = {0};
    text_format(&text, "seed = %" PRIu64 "\npopulation = %d\npairs = %d\nfitness = %s\n",
                assessor->seed, tuner->size, tuner->pairs, assessor->is_solo ? "solo" : "games");
    text_format(&text, "sizes = %s\nopenings = %016" PRIx64 "\n", size_list,
                deck_fingerprint(&assessor->deck));
    describe_player("strategy", &assessor->benches->candidate, &text);
    for (int i = 0; i < assessor->opponent_count; i++)
        describe_player("opponent", &assessor->benches->opponents[i], &text);
    free(size_list);
    return text_take(&text);
}

static char *describe_recipe(const Arguments *arguments, const Tuning *tuning) {
    static const OptionId AS_GIVEN[] = {OPTION_FITNESS, OPTION_OPPONENT, OPTION_OPENINGS,
                                        OPTION_SIZES};
    const Tuner *tuner = &tuning->tuner;
    Text text = {0};
    text_add(&text, "kings tune ");
    text_add_shell_word(&text, arguments->words[0]);
    text_format(&text, " --population %d --generations %d --pairs %d --seed %" PRIu64, tuner->size,
                tuning->generations, tuner->pairs, tuner->assessor.seed);
    for (size_t i = 0; i < COUNT_OF(AS_GIVEN); i++) {
        if (!option_given(arguments, AS_GIVEN[i]))
            continue;
        text_format(&text, " --%s ", OPTIONS[AS_GIVEN[i]].name);
        text_add_shell_word(&text, arguments->values[AS_GIVEN[i]]);
    }
    return text_take(&text);
}

static bool plan(const Arguments *arguments, Tuning *tuning, Error *error) {
    Tournament shared = setup_simulation_defaults();
    tuning_find_files(tuning, option_string(arguments, OPTION_OUT, NULL), &shared.seed);
    if (setup_read_options(arguments, &shared, error)) {
        openings_drop_repeats(&shared.openings);
        tuning->tuner.assessor.seed = shared.seed;
        tuning->tuner.assessor.deck = deck_shuffled(&shared.openings, shared.seed);
        tuning->settings = describe_settings(&tuning->tuner, shared.sizes);
        tuning->recipe = describe_recipe(arguments, tuning);
    }
    tournament_free(&shared);
    return !error->kind;
}

static ExitCode run_tune(const Arguments *arguments, Error *error) {
    Tuning tuning = {.tuner = {.size = DEFAULT_POPULATION, .pairs = DEFAULT_PAIRS},
                     .generations = DEFAULT_GENERATIONS,
                     .lock_file = -1};
    ExitCode code = EXIT_DONE;
    if (read_numbers(arguments, &tuning, error) && open_players(arguments, &tuning.tuner, error) &&
        plan(arguments, &tuning, error) && tuning_claim_files(&tuning, error))
        code = tuning_run(&tuning, error);
    tuning_release_files(&tuning);
    tuner_free(&tuning.tuner);
    free(tuning.settings);
    free(tuning.recipe);
    return code;
}

const Command COMMAND_TUNE = {
    .name = "tune",
    .operands = "STRATEGY[:KEY=VALUE,...]",
    .summary = "Breed better weights for a shipped bot",
    .details = "A genetic algorithm starts from the weights that the strategy loads. Each\n"
               "generation is saved in FILE.checkpoint: run the same command to resume, or\n"
               "raise --generations to go on.\n",
    .example = "kings tune forager --generations 20 --out mine.weights",
    .min_words = 1,
    .max_words = 1,
    .hints = {.strategies = true},
    .options = {{OPTION_OUT, "where to write the weights (default: STRATEGY.weights)"},
                {OPTION_POPULATION},
                {OPTION_GENERATIONS},
                {OPTION_PAIRS,
                 "pairs of games for each individual in a generation, up to 100000 (default: 100)"},
                {OPTION_FITNESS},
                {OPTION_OPPONENT, "the shipped bot to play, or up to 4 as 'A + B' (default: the "
                                  "strategy, with the weights it starts from)"},
                RANDOM_OPENINGS_OPTION,
                {OPTION_SIZES},
                {OPTION_SEED, "the same seed gives the same weights (default: the checkpoint's, or "
                              "chosen and printed)"},
                THREADS_OPTION},
    .run = run_tune,
};
