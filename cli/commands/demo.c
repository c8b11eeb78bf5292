#include "bots/catalog.h"
#include "cli/command.h"
#include "referee/base/memory.h"

static ExitCode demo(const Arguments *arguments, Error *error) {
    LIST(const char *) bots = {0};
    for (const Strategy *const *strategy = STRATEGIES; *strategy; strategy++)
        if (!(*strategy)->is_a_tool)
            LIST_PUSH(&bots, (*strategy)->name);
    Arguments with_bots = *arguments;
    with_bots.words = bots.items;
    with_bots.word_count = bots.count;
    ExitCode code = COMMAND_RUN.run(&with_bots, error);
    free(bots.items);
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
                {OPTION_INSTANCES},
                REFEREE_OPTIONS,
                OUTPUT_OPTIONS},
    .run = demo,
};
