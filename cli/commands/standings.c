#include "reports/standings.h"
#include "cli/anchor.h"
#include "cli/commands.h"
#include "cli/grading.h"
#include "db/tournaments.h"

static ExitCode standings(const Arguments *arguments, Error *error) {
    if (!options_exclude(arguments, OPTION_GRADES, OPTION_ALL, error) ||
        !option_check_output_file(arguments, OPTION_GRADES, error))
        return EXIT_DONE;
    Store *store = store_open(option_database(arguments), STORE_READ, error);
    Leaderboard leaderboard = {0};
    int64_t id;
    bool is_found =
        store &&
        tournaments_find(store, option_string(arguments, OPTION_TOURNAMENT, NULL), &id, error);
    if (is_found && option_given(arguments, OPTION_GRADES))
        grading_report(arguments, store, id, error);
    else if (is_found &&
             (option_given(arguments, OPTION_ALL)
                  ? leaderboard_of_history(store, &leaderboard, error)
                  : leaderboard_of_tournament(store, id, &leaderboard, error)) &&
             anchor_apply(arguments, &leaderboard.standings, error))
        standings_report(&leaderboard, option_output(arguments));
    leaderboard_free(&leaderboard);
    store_close(store);
    return EXIT_DONE;
}

const Command COMMAND_STANDINGS = {
    .name = "standings",
    .operands = "",
    .summary = "Print the leaderboard, with Elo ratings",
    .example =
        "kings standings --tournament final --csv\n  kings standings --all --anchor reference=1500",
    .options = {{OPTION_DB},
                {OPTION_TOURNAMENT},
                {OPTION_ALL, "rate every bot and version in the database on one scale"},
                {OPTION_ANCHOR},
                {OPTION_GRADES},
                OUTPUT_OPTIONS},
    .run = standings,
};
