#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/naming.h"
#include "cli/setup.h"
#include "referee/formats/shard.h"
#include "reports/plan.h"

#include <string.h>

static bool read_shard(const Arguments *arguments, Tournament *tournament, Error *error) {
    if (!option_shard(arguments, &tournament->shard, &tournament->shards, error))
        return false;
    bool is_named = option_given(arguments, OPTION_NAME) && option_given(arguments, OPTION_SEED);
    return is_named || !option_given(arguments, OPTION_SHARD) ||
           REFUSE(error, "--shard needs --name and --seed, the same for every shard");
}

static bool read_request(const Arguments *arguments, RunRequest *request, Error *error) {
    *request = (RunRequest){setup_defaults(KIND_ROUND_ROBIN),
                            .from = option_string(arguments, OPTION_FROM, NULL),
                            .may_resume = option_given(arguments, OPTION_RESUME),
                            .takes_timeout = !option_given(arguments, OPTION_TIMEOUT)};
    if (!setup_read_format(arguments, &request->tournament, error) ||
        !setup_read_options(arguments, &request->tournament, error) ||
        !setup_read_bots(arguments, &request->tournament, error))
        return false;
    setup_read_adjustments(arguments, &request->adjustments, error);
    if (option_given(arguments, OPTION_TOP) && !request->from)
        error_set(error, ERROR_INPUT, "--top needs --from, to say whose top");
    option_int(arguments, OPTION_TOP, 2, MAX_ENTRANTS, &request->top, error);
    request->tournament.third_place = option_given(arguments, OPTION_THIRD_PLACE);
    if (request->tournament.third_place && !tournament_has_bracket(&request->tournament))
        error_set(error, ERROR_INPUT, "--third-place is for --format knockout");
    read_shard(arguments, &request->tournament, error);
    if (tournament_is_league(&request->tournament) && !option_given(arguments, OPTION_UNTIL))
        error_set(
            error, ERROR_INPUT,
            "a league needs --until, to say when it ends. Under kings host it can run without end");
    if (option_given(arguments, OPTION_GRADES) && !request->tournament.benchmarks)
        error_set(error, ERROR_INPUT, "--grades needs a --benchmark to grade against");
    console_check_report_files(arguments, error);
    return !error->kind;
}

ExitCode run_with_latecomers(const Arguments *arguments, int latecomers, Error *error) {
    Arguments others = *arguments;
    others.word_count -= latecomers;
    Console console;
    RunRequest request = {0};
    Outcome outcome = {0};
    bool is_complete = false;
    bool is_read =
        console_open(&console, arguments, error) && read_request(&others, &request, error) &&
        naming_read_words(others.words + others.word_count, latecomers, &request.latecomers, error);
    if (is_read && !option_given(arguments, OPTION_DRY_RUN))
        is_complete = run(&console.session, &request, &outcome, error);
    else if (is_read && run_plan(&console.session, &request, error))
        plan_report(&request.tournament, option_output(arguments));
    ExitCode code = console_report(&console, &outcome, is_complete, error);
    outcome_free(&outcome);
    tournament_free(&request.tournament);
    entries_free(&request.latecomers);
    adjustments_free(&request.adjustments);
    return console_close(&console, is_complete, code, error);
}

static ExitCode run_command(const Arguments *arguments, Error *error) {
    return run_with_latecomers(arguments, 0, error);
}

const Command COMMAND_RUN = {
    .name = "run",
    .operands = "[BOT...]",
    .summary = "Play a tournament and print its standings",
    .example =
        "kings run reference random mine=http://127.0.0.1:8080 --openings random\n"
        "  kings run --roster teams.csv --name league\n"
        "  kings run --format knockout --from league --top 8 --name final\n"
        "  kings run --roster class.csv --benchmark random --benchmark flood --grades grades.csv",
    .max_words = ANY_NUMBER,
    .takes_bots = true,
    .options = {ROSTER_OPTIONS,       {OPTION_ALLOW_COMMANDS}, {OPTION_FORMAT},
                {OPTION_ROUNDS},      LEAGUE_OPTIONS,          {OPTION_BENCHMARK, .repeats = true},
                {OPTION_GRADES},      {OPTION_FROM},           {OPTION_TOP},
                {OPTION_THIRD_PLACE}, {OPTION_HOLD},           {OPTION_DRY_RUN},
                {OPTION_RESUME},      {OPTION_SHARD},          {OPTION_NAME},
                {OPTION_PAIRS},       {OPTION_OPENINGS},       {OPTION_KEEP_GOING},
                {OPTION_GRACE},       {OPTION_WARM_UP},        {OPTION_OUTAGE_WAIT},
                {OPTION_INSTANCES},   {OPTION_DIRECTORY},      REFEREE_OPTIONS,
                OUTPUT_OPTIONS},
    .run = run_command,
};
