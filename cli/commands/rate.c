#include "base/file.h"
#include "cli/anchor.h"
#include "cli/commands.h"
#include "cli/roster.h"
#include "referee/stats/results.h"
#include "reports/standings.h"

static ExitCode rate(const Arguments *arguments, Error *error) {
    const char *path = arguments->words[0];
    char *text =
        file_read_sheet(string_equals(path, "-") ? "/dev/stdin" : path, RESULTS_FILE_LIMIT_MIB,
                        option_string(arguments, OPTION_ENCODING, NULL), error);
    if (!text)
        return EXIT_BAD_INPUT;
    Leaderboard leaderboard = {0};
    Text columns_taken = {0};
    results_parse(text, option_string(arguments, OPTION_COLUMNS, NULL), &leaderboard.standings,
                  &columns_taken, error);
    roster_tell_columns(path, &columns_taken);
    if (!error->kind) {
        standings_finish(&leaderboard.standings, RANK_BY_ELO);
        if (anchor_apply(arguments, &leaderboard, error))
            standings_report(&leaderboard, option_output(arguments));
    } else {
        error_prefix(error, "%s", path);
    }
    leaderboard_free(&leaderboard);
    text_free(&columns_taken);
    free(text);
    return EXIT_DONE;
}

const Command COMMAND_RATE = {
    .name = "rate",
    .operands = "FILE.csv",
    .summary = "Work out Elo ratings from a file of results",
    .details = "Each row is a game, under the columns first, second and winner (a name, 1-0 or\n"
               "0-1), or under winner and loser. The name - reads standard input.\n",
    .example = "kings rate results.csv --json",
    .min_words = 1,
    .max_words = 1,
    .hints = {.files = true},
    .options = {{OPTION_ANCHOR},
                {OPTION_COLUMNS, "which of the sheet's columns is which, such as "
                                 "'first=Home,second=Away' (default: by their headings)"},
                {OPTION_ENCODING},
                OUTPUT_OPTIONS},
    .run = rate,
};
