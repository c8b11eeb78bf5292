#include "cli/commands.h"
#include "cli/gating.h"
#include "cli/setup.h"

enum { DEFAULT_MAX_PAIRS = 20000, LARGEST_ELO = 1000 };

#define LEAST_ERROR_RATE 0.000001
#define MOST_ERROR_RATE 0.49

static bool read_sprt(const Arguments *arguments, Sprt *sprt, Error *error) {
    return option_real(arguments, OPTION_ELO0, -LARGEST_ELO, LARGEST_ELO, &sprt->elo0, error) &&
           option_real(arguments, OPTION_ELO1, -LARGEST_ELO, LARGEST_ELO, &sprt->elo1, error) &&
           option_real(arguments, OPTION_ALPHA, LEAST_ERROR_RATE, MOST_ERROR_RATE, &sprt->alpha,
                       error) &&
           option_real(arguments, OPTION_BETA, LEAST_ERROR_RATE, MOST_ERROR_RATE, &sprt->beta,
                       error) &&
           (sprt->elo0 < sprt->elo1 ||
            REFUSE(error, "--elo0 (%g) must be below --elo1 (%g)", sprt->elo0, sprt->elo1));
}

static ExitCode gate(const Arguments *arguments, Error *error) {
    GateRules rules = {.sprt = {.elo0 = -10, .elo1 = 0, .alpha = 0.05, .beta = 0.05},
                       .strict = option_given(arguments, OPTION_STRICT),
                       .max_pairs = DEFAULT_MAX_PAIRS,
                       .both_fault_percent = BOTH_FAULT_PERCENT};
    Sitting sitting = {
        .arguments = arguments, .tournament = setup_defaults(KIND_GATE), .gate_rules = &rules};
    Tournament *tournament = &sitting.tournament;
    ExitCode code = EXIT_BAD_INPUT;
    if (read_sprt(arguments, &rules.sprt, error) &&
        setup_read_options(arguments, tournament, error) &&
        setup_read_bots(arguments, tournament, error) &&
        gating_read_budget(arguments, tournament, &rules, error))
        code = sitting_create(&sitting, error) ? gating_play(&sitting, &rules, error)
                                               : gating_give_up(&sitting, &rules, error);
    sitting_close(&sitting);
    return code;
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
