#include "reports/diff.h"
#include "cli/commands.h"
#include "cli/setup.h"
#include "cli/sitting.h"

enum { DEFAULT_PAIRS = 32 };

static bool on_game(void *context, const GameRecord *record) {
    Diff *diff = context;
    diff_record(diff, record);
    return diff->result != DIFF_NOT_DETERMINISTIC;
}

static bool read_bots(const Arguments *arguments, Tournament *tournament, Error *error) {
    const char *bots[] = {[VERSION_NEW] = arguments->words[0],
                          [VERSION_OLD] = arguments->words[1],
                          [DIFF_OPPONENT] = option_string(arguments, OPTION_OPPONENT, "reference")};
    Arguments with_opponent = *arguments;
    with_opponent.words = bots;
    with_opponent.word_count = COUNT_OF(bots);
    return setup_read_bots(&with_opponent, tournament, error);
}

static ExitCode run_diff(const Arguments *arguments, Error *error) {
    Diff diff = {0};
    Sitting sitting = {.arguments = arguments,
                       .tournament = setup_defaults(KIND_DIFF),
                       .quiet = true,
                       .on_game = on_game,
                       .context = &diff};
    Tournament *tournament = &sitting.tournament;
    ExitCode code = EXIT_BAD_INPUT;
    if (setup_read_options(arguments, tournament, error) &&
        read_bots(arguments, tournament, error)) {
        int asked =
            option_given(arguments, OPTION_PAIRS) || !tournament_generates_openings(tournament)
                ? tournament->pairs
                : DEFAULT_PAIRS;
        tournament->pairs = LESSER(asked, tournament->openings.count);
        if (sitting_create(&sitting, error))
            code = sitting_run(&sitting, error);
    }
    if (code == EXIT_DONE &&
        diff_report(sitting.store, tournament, &diff, option_output(arguments), error) &&
        diff.result != DIFF_SAME)
        code = EXIT_FAILED;
    free(diff.cases.items);
    sitting_close(&sitting);
    return code;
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
