#include "cli/contest.h"
#include "cli/setup.h"

static ExitCode run(const Arguments *arguments, Error *error) {
    Sitting sitting = {.arguments = arguments, .tournament = setup_defaults(&FORMAT_ROUND_ROBIN)};
    Tournament *tournament = &sitting.tournament;
    ExitCode code = EXIT_DONE;
    if (setup_read_options(arguments, tournament, error) &&
        setup_read_bots(arguments, tournament, error) && setup_check_size(tournament, error)) {
        tournament_draw_lots(tournament, 0);
        if (sitting_create(&sitting, error))
            code = contest_play(&sitting, error);
    }
    sitting_close(&sitting);
    return code;
}

const Command COMMAND_RUN = {
    .name = "run",
    .operands = "BOT...",
    .summary = "Play a tournament and print its standings",
    .example = "kings run reference random mine=http://127.0.0.1:8080 --openings random",
    .max_words = ANY_NUMBER,
    .takes_bots = true,
    .options = {{OPTION_NAME},
                {OPTION_PAIRS},
                {OPTION_OPENINGS},
                {OPTION_GRACE},
                {OPTION_INSTANCES},
                REFEREE_OPTIONS,
                OUTPUT_OPTIONS},
    .run = run,
};
