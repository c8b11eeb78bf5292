#include "reports/diff.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/setup.h"

enum { DEFAULT_PAIRS = 32 };

static bool read_request(const Arguments *arguments, Tournament *tournament, Error *error) {
    const char *bots[] = {[VERSION_NEW] = arguments->words[0],
                          [VERSION_OLD] = arguments->words[1],
                          [DIFF_OPPONENT] = option_string(arguments, OPTION_OPPONENT, "reference")};
    Arguments with_opponent = *arguments;
    with_opponent.words = bots;
    with_opponent.word_count = COUNT_OF(bots);
    if (!setup_read_options(arguments, tournament, error))
        return false;
    if (!option_given(arguments, OPTION_PAIRS) && tournament_generates_openings(tournament))
        tournament->pairs = DEFAULT_PAIRS;
    return setup_read_bots(&with_opponent, tournament, error);
}

static ExitCode run_diff(const Arguments *arguments, Error *error) {
    Console console;
    Tournament tournament = setup_defaults(KIND_DIFF);
    Diff diff = {0};
    bool is_complete = false;
    if (console_open(&console, arguments, error) && read_request(arguments, &tournament, error))
        is_complete = diff_run(&console.session, &tournament, &diff, error);
    progress_clear(&console.progress);
    if (is_complete)
        diff_report(console.session.store, &tournament, &diff, option_output(arguments), error);
    free(diff.cases.items);
    tournament_free(&tournament);
    return console_close(&console, is_complete, diff.result == DIFF_SAME ? EXIT_DONE : EXIT_FAILED,
                         error);
}

const Command COMMAND_DIFF = {
    .name = "diff",
    .operands = "NEW OLD",
    .summary = "Find the first move that two versions play differently",
    .details = "Exits with 1 if any move differs, if OLD is not deterministic, or if faults cut\n"
               "half or more of the games short.\n",
    .example = "kings diff 'new=cmd:./mybot' 'old=cmd:../main/mybot'",
    .min_words = 2,
    .max_words = 2,
    .takes_bots = true,
    .options = {{OPTION_OPPONENT, "the deterministic bot that both play (default: reference)"},
                {OPTION_PAIRS,
                 "how many openings to play, from both seats (default: 32, or all of a file)"},
                COMPARISON_OPTIONS,
                REFEREE_OPTIONS,
                {OPTION_JSON}},
    .run = run_diff,
};
