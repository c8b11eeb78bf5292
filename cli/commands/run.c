#include "cli/commands.h"
#include "cli/contest.h"
#include "cli/resuming.h"
#include "cli/seeding.h"
#include "cli/setup.h"
#include "cli/sharding.h"
#include "reports/plan.h"

static bool open_sitting(Sitting *sitting, Error *error) {
    if (sitting->tournament.shard)
        return sharding_open(sitting, error);
    return option_given(sitting->arguments, OPTION_RESUME) ? resuming_open_or_create(sitting, error)
                                                           : sitting_create(sitting, error);
}

static ExitCode run(const Arguments *arguments, Error *error) {
    Sitting sitting = {.arguments = arguments, .tournament = setup_defaults(KIND_ROUND_ROBIN)};
    Tournament *tournament = &sitting.tournament;
    ExitCode code = EXIT_DONE;
    if (setup_read_options(arguments, tournament, error) &&
        setup_read_bots(arguments, tournament, error) &&
        setup_read_format(arguments, tournament, error) &&
        seeding_apply(arguments, tournament, error) &&
        setup_read_rounds(arguments, tournament, error) && setup_check_size(tournament, error) &&
        sharding_read(arguments, tournament, error)) {
        if (option_given(arguments, OPTION_DRY_RUN))
            plan_report(tournament, option_output(arguments));
        else if (open_sitting(&sitting, error))
            code = contest_play(&sitting, error);
    }
    sitting_close(&sitting);
    return code;
}

const Command COMMAND_RUN = {
    .name = "run",
    .operands = "[BOT...]",
    .summary = "Play a tournament and print its standings",
    .example = "kings run reference random mine=http://127.0.0.1:8080 --openings random\n"
               "  kings run --roster teams.csv --name league\n"
               "  kings run --format knockout --from league --top 8 --name final",
    .max_words = ANY_NUMBER,
    .takes_bots = true,
    .options = {{OPTION_ROSTER},
                {OPTION_ALLOW_COMMANDS},
                {OPTION_FORMAT},
                {OPTION_ROUNDS},
                {OPTION_FROM},
                {OPTION_TOP},
                {OPTION_DRY_RUN},
                {OPTION_RESUME},
                {OPTION_SHARD},
                {OPTION_NAME},
                {OPTION_PAIRS},
                {OPTION_OPENINGS},
                {OPTION_GRACE},
                {OPTION_WARM_UP},
                {OPTION_OUTAGE_WAIT},
                {OPTION_INSTANCES},
                {OPTION_DIRECTORY},
                REFEREE_OPTIONS,
                OUTPUT_OPTIONS},
    .run = run,
};
