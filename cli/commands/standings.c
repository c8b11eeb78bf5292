#include "reports/standings.h"
#include "cli/anchor.h"
#include "cli/commands.h"
#include "db/tournaments.h"

static ExitCode standings(const Arguments *arguments, Error *error) {
    Store *store = store_open(option_database(arguments), STORE_READ, error);
    Leaderboard leaderboard = {0};
    int64_t id;
    if (store &&
        tournaments_find(store, option_string(arguments, OPTION_TOURNAMENT, NULL), &id, error) &&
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
                OUTPUT_OPTIONS},
    .run = standings,
};
