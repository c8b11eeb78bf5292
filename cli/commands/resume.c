#include "cli/commands.h"
#include "cli/console.h"
#include "cli/setup.h"

/* The first that was given of the options that only a gate takes, or NULL. */
static const char *gate_option(const Arguments *arguments) {
    static const CommandOption FOR_GATES[] = {GATE_OPTIONS};
    for (size_t i = 0; i < COUNT_OF(FOR_GATES); i++)
        if (option_given(arguments, FOR_GATES[i].id))
            return OPTIONS[FOR_GATES[i].id].name;
    return NULL;
}

static bool read_request(const Arguments *arguments, ResumeRequest *request, Error *error) {
    request->name = option_string(arguments, OPTION_TOURNAMENT, NULL);
    request->must_be_gate = gate_option(arguments) != NULL;
    request->must_have_benchmarks = option_given(arguments, OPTION_GRADES);
    if (request->name && arguments->word_count > 0)
        return REFUSE(error, "the tournament is named twice; choose one");
    if (arguments->word_count > 0)
        request->name = arguments->words[0];
    setup_read_adjustments(arguments, &request->adjustments, error);
    setup_read_budget(arguments, &request->budget, error);
    console_check_report_files(arguments, error);
    return !error->kind;
}

static ExitCode resume_command(const Arguments *arguments, Error *error) {
    Console console;
    ResumeRequest request = {0};
    Outcome outcome = {0};
    bool is_complete = false;
    if (console_open(&console, arguments, error) && read_request(arguments, &request, error))
        is_complete = resume(&console.session, &request, &outcome, error);
    if (error->cause == CAUSE_NOT_A_GATE)
        error_prefix(error, "--%s is for gates", gate_option(arguments));
    ExitCode code = console_report(&console, &outcome, is_complete, error);
    outcome_free(&outcome);
    adjustments_free(&request.adjustments);
    return console_close(&console, is_complete, code, error);
}

const Command COMMAND_RESUME = {
    .name = "resume",
    .operands = "[TOURNAMENT]",
    .summary = "Carry on with a tournament or a gate",
    .details = "By default it takes the latest unfinished one. It runs the cmd: lines stored in\n"
               "the database, so resume only one that you trust.\n",
    .example = "kings resume final --db event.db",
    .max_words = 1,
    .options = {{OPTION_DB},
                {OPTION_TOURNAMENT, "another way to name it"},
                {OPTION_GRACE, "how long to wait for an absent bot (default: as before)"},
                {OPTION_KEEP_GOING},
                {OPTION_HOLD},
                {OPTION_GRADES},
                {OPTION_WARM_UP},
                {OPTION_OUTAGE_WAIT, "how long to pause for a network outage (default: as before)"},
                {OPTION_CONCURRENCY, "most games at once (default: as before)"},
                {OPTION_INSTANCES, "copies of each started bot (default: as before)"},
                {OPTION_DIRECTORY, "where the started bots run (default: as before)"},
                {OPTION_CA_FILE, "the certificates to trust for HTTPS (default: as before)"},
                LEAGUE_OPTIONS,
                GATE_OPTIONS,
                {OPTION_TRACE},
                OUTPUT_OPTIONS},
    .run = resume_command,
};
