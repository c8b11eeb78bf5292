#include "bots/suite/standard.h"
#include "cli/commands.h"
#include "cli/progress.h"

static void show_bar(void *progress, int found, int wanted) {
    progress_show_bar(progress, found, wanted, "positions");
}

static ExitCode print_suite(const Arguments *arguments, Error *error) {
    uint64_t seed = 0;
    if (!option_given(arguments, OPTION_SEED)) {
        fputs(standard_suite(), stdout);
    } else if (option_seed(arguments, &seed, error)) {
        Progress progress = progress_begin(0);
        char *text = suite_make(seed, STANDARD_HARD_CASES, show_bar, &progress);
        progress_clear(&progress);
        fputs(text, stdout);
        free(text);
    }
    return EXIT_DONE;
}

const Command COMMAND_SUITE = {
    .name = "suite",
    .operands = "",
    .summary = "Print the standard test suite, or make another like it",
    .details = "The solver proves each position, which takes a minute or two in all.\n"
               "Seed 1 makes the standard suite again.\n",
    .example = "kings suite > standard.suite\n"
               "  kings suite --seed 2 > fresh.suite",
    .options = {{OPTION_SEED, "make a new suite from this seed"}},
    .run = print_suite,
};
