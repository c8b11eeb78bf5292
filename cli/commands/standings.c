#include "reports/standings.h"
#include "cli/anchor.h"
#include "cli/commands.h"
#include "cli/grading.h"
#include "db/tournaments.h"

static bool load_several(Store *store, const Strings *names, Leaderboard *leaderboard,
                         Error *error) {
    int64_t *ids = NEW_ARRAY(int64_t, names->count);
    for (int i = 0; i < names->count; i++)
        tournaments_find(store, names->items[i], &ids[i], error);
    if (!error->kind)
        leaderboard_of_several(store, ids, names->count, leaderboard, error);
    free(ids);
    return !error->kind;
}

static void report_ranks(const Arguments *arguments, Store *store, int64_t id, Error *error) {
    const Strings *names = &arguments->all_values[OPTION_TOURNAMENT];
    Leaderboard leaderboard = {0};
    if (option_given(arguments, OPTION_ALL))
        leaderboard_of_history(store, &leaderboard, error);
    else if (names->count > 1)
        load_several(store, names, &leaderboard, error);
    else
        leaderboard_of_tournament(store, id, &leaderboard, error);
    if (!error->kind && anchor_apply(arguments, &leaderboard, error))
        standings_report(&leaderboard, option_output(arguments));
    leaderboard_free(&leaderboard);
}

static bool check_grading(const Arguments *arguments, Error *error) {
    if (option_given(arguments, OPTION_ALL) || arguments->all_values[OPTION_TOURNAMENT].count > 1)
        return REFUSE(error, "--grades is for one tournament");
    return option_check_output_file(arguments, OPTION_GRADES, error);
}

static ExitCode standings(const Arguments *arguments, Error *error) {
    bool is_grading = option_given(arguments, OPTION_GRADES);
    if (is_grading && !check_grading(arguments, error))
        return EXIT_DONE;
    Store *store = store_open(option_database(arguments), STORE_READ, error);
    int64_t id;
    if (store &&
        tournaments_find(store, option_string(arguments, OPTION_TOURNAMENT, NULL), &id, error)) {
        if (is_grading)
            grading_report(arguments, store, id, error);
        else
            report_ranks(arguments, store, id, error);
    }
    store_close(store);
    return EXIT_DONE;
}

const Command COMMAND_STANDINGS = {
    .name = "standings",
    .operands = "",
    .summary = "Print the leaderboard, with Elo ratings",
    .example = "kings standings --tournament final --csv\n"
               "  kings standings --tournament week1 --tournament week2\n"
               "  kings standings --all --anchor reference=1500",
    .options = {{OPTION_DB},
                {OPTION_TOURNAMENT,
                 "which tournament (default: the latest); repeat it to rate several on one scale",
                 .repeats = true},
                {OPTION_ALL, "rate every bot and version in the database on one scale"},
                {OPTION_ANCHOR},
                {OPTION_GRADES},
                OUTPUT_OPTIONS},
    .run = standings,
};
