#include "base/names.h"
#include "bots/catalog.h"
#include "cli/commands.h"

/*
 * A seed must give these the games that it always gave. Any more entrants would change the order of
 * the learner's games, and with that its moves, so newer bots enter late.
 */
enum { FIRST_BOTS = 6 };

static ExitCode demo(const Arguments *arguments, Error *error) {
    Strings bots = {0};
    for (const Strategy *const *strategy = STRATEGIES; *strategy; strategy++) {
        const char *settings = (*strategy)->demo_settings;
        if (!(*strategy)->is_a_tool)
            LIST_PUSH(&bots, string_format("%s%s%s", (*strategy)->name, settings ? ":" : "",
                                           settings ? settings : ""));
    }
    Arguments with_bots = *arguments;
    with_bots.words = (const char *const *)bots.items;
    with_bots.word_count = bots.count;
    /* A latecomer is in every game that is left, so one copy of it would use only one core. */
    char two[] = "2";
    if (!option_given(arguments, OPTION_INSTANCES))
        with_bots.values[OPTION_INSTANCES] = two;
    ExitCode code = run_with_latecomers(&with_bots, bots.count - FIRST_BOTS, error);
    strings_free(&bots);
    return code;
}

const Command COMMAND_DEMO = {
    .name = "demo",
    .operands = "",
    .summary = "Play the shipped bots against each other",
    .example = "kings demo --openings random",
    .options = {{OPTION_NAME},
                {OPTION_PAIRS},
                {OPTION_OPENINGS},
                {OPTION_GRACE},
                {OPTION_INSTANCES, "how many copies of each bot to start (default: 2)"},
                REFEREE_OPTIONS,
                OUTPUT_OPTIONS},
    .run = demo,
};
