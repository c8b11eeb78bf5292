#include "cli/contest.h"

#include "reports/standings.h"

bool contest_print_standings(Store *store, int64_t tournament, Output output, Error *error) {
    Leaderboard leaderboard;
    if (leaderboard_of_tournament(store, tournament, &leaderboard, error))
        standings_report(&leaderboard, output);
    leaderboard_free(&leaderboard);
    return !error->kind;
}

ExitCode contest_play(Sitting *sitting, Error *error) {
    ExitCode code = sitting_run(sitting, error);
    if (code == EXIT_DONE)
        contest_print_standings(sitting->store, sitting->tournament.id,
                                option_output(sitting->arguments), error);
    return code;
}
