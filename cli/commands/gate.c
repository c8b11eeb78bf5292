#include "cli/commands.h"
#include "cli/console.h"
#include "cli/setup.h"

static bool read_request(const Arguments *arguments, Tournament *tournament, GateRules *rules,
                         GateBudget *budget, Error *error) {
    setup_read_gate(arguments, rules, budget, error);
    console_check_report_files(arguments, error);
    if (error->kind || !setup_read_options(arguments, tournament, error))
        return false;
    return setup_read_bots(arguments, tournament, error);
}

static ExitCode gate(const Arguments *arguments, Error *error) {
    GateRules rules = {.sprt = {.elo0 = -10, .elo1 = 0}};
    Console console;
    GateBudget budget;
    Outcome outcome = {setup_defaults(KIND_GATE)};
    bool is_complete = false;
    if (console_open(&console, arguments, error) &&
        read_request(arguments, &outcome.tournament, &rules, &budget, error))
        is_complete =
            gate_run(&console.session, &outcome.tournament, rules, budget, &outcome.gate, error);
    ExitCode code = console_report(&console, &outcome, is_complete, error);
    outcome_free(&outcome);
    return console_close(&console, is_complete, code, error);
}

const Command COMMAND_GATE = {
    .name = "gate",
    .operands = "NEW OLD",
    .summary = "Play until it is clear whether a new version is worse",
    .details = "Exits with 1 if NEW fails, 3 if it is undecided, and 4 if a bot does not\n"
               "answer.\n",
    .example = "kings gate 'new=cmd:./mybot' 'old=cmd:../main/mybot' --markdown gate.md\n"
               "  kings gate NEW OLD --elo0 0 --elo1 10    # is it better?\n"
               "  kings gate NEW OLD --strict --min-pairs 1000    # does it ever crash?",
    .min_words = 2,
    .max_words = 2,
    .takes_bots = true,
    .options = {{OPTION_ELO0},
                {OPTION_ELO1},
                {OPTION_ALPHA},
                {OPTION_BETA},
                {OPTION_STRICT},
                GATE_OPTIONS,
                {OPTION_NAME},
                COMPARISON_OPTIONS,
                REFEREE_OPTIONS,
                OUTPUT_OPTIONS},
    .run = gate,
};
