#include "cli/contest.h"

#include "reports/standings.h"

ExitCode contest_play(Sitting *sitting, Error *error) {
    ExitCode code = sitting_run(sitting, error);
    if (code != EXIT_DONE)
        return code;
    Leaderboard leaderboard;
    if (leaderboard_of_tournament(sitting->store, sitting->tournament.id, &leaderboard, error))
        standings_report(&leaderboard, option_output(sitting->arguments));
    leaderboard_free(&leaderboard);
    return code;
}
