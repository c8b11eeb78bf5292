#include "base/file.h"
#include "cli/anchor.h"
#include "cli/commands.h"
#include "referee/stats/results.h"
#include "reports/standings.h"

static ExitCode rate(const Arguments *arguments, Error *error) {
    const char *path = arguments->words[0];
    char *text = file_read_text(string_equals(path, "-") ? "/dev/stdin" : path,
                                RESULTS_FILE_LIMIT_MIB, error);
    if (!text)
        return EXIT_BAD_INPUT;
    Leaderboard leaderboard = {0};
    if (results_parse(text, &leaderboard.standings, error)) {
        standings_finish(&leaderboard.standings, RANK_BY_ELO);
        if (anchor_apply(arguments, &leaderboard.standings, error))
            standings_report(&leaderboard, option_output(arguments));
    } else {
        error_prefix(error, "%s", path);
    }
    leaderboard_free(&leaderboard);
    free(text);
    return EXIT_DONE;
}

const Command COMMAND_RATE = {
    .name = "rate",
    .operands = "FILE.csv",
    .summary = "Work out Elo ratings from a file of results",
    .details = "Each row is a game, under the columns first, second and winner. The name -\n"
               "reads standard input.\n",
    .example = "kings rate results.csv --json",
    .min_words = 1,
    .max_words = 1,
    .hints = {.files = true},
    .options = {{OPTION_ANCHOR}, OUTPUT_OPTIONS},
    .run = rate,
};
