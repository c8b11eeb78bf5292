#include "cli/commands.h"
#include "cli/contest.h"
#include "cli/gating.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "db/gates.h"
#include "db/tournaments.h"

static bool find_tournament(Store *store, const char *name, int64_t *id, Error *error) {
    if (!name && (!tournaments_find_unfinished(store, id, error) || *id))
        return !error->kind;
    return tournaments_find(store, name, id, error);
}

static bool load(Sitting *sitting, Error *error) {
    const Arguments *arguments = sitting->arguments;
    Tournament *tournament = &sitting->tournament;
    const char *name = option_string(arguments, OPTION_TOURNAMENT, NULL);
    if (name && arguments->word_count > 0)
        return REFUSE(error, "the tournament is named twice; choose one");
    name = arguments->word_count > 0 ? arguments->words[0] : name;
    int64_t id;
    sitting->store = store_open(option_database(arguments), STORE_WRITE, error);
    if (!sitting->store || !find_tournament(sitting->store, name, &id, error) ||
        !tournaments_load(sitting->store, id, tournament, error))
        return false;
    if (tournament_is_casual(tournament))
        return REFUSE(error, "%s was made by kings %s, which is run again, not resumed",
                      tournament->name, tournament->kind);
    if (!setup_read_running_order(arguments, tournament, error))
        return false;
    bool may_play_on =
        option_given(arguments, OPTION_MIN_PAIRS) || option_given(arguments, OPTION_MAX_PAIRS);
    if (tournament->finished && !may_play_on)
        terminal_print(stderr, "%s is finished; there is nothing to resume%s.\n", tournament->name,
                       tournament->purpose == PURPOSE_GATE ? " within its budget" : "");
    else
        setup_show_stored_commands(tournament);
    return true;
}

static ExitCode resume_gate(Sitting *sitting, Error *error) {
    Tournament *tournament = &sitting->tournament;
    GateRules rules = {0};
    tournament_generate_openings(tournament);
    if (!gates_load_rules(sitting->store, tournament->id, &rules, error))
        return EXIT_INFRASTRUCTURE;
    if (!gating_read_budget(sitting->arguments, tournament, &rules, error))
        return gating_give_up(sitting, &rules, error);
    return sitting_reopen(sitting, error) ? gating_play(sitting, &rules, error)
                                          : gating_give_up(sitting, &rules, error);
}

static ExitCode resume_event(Sitting *sitting, Error *error) {
    static const CommandOption FOR_GATES[] = {GATE_OPTIONS};
    for (size_t i = 0; i < COUNT_OF(FOR_GATES); i++)
        if (option_given(sitting->arguments, FOR_GATES[i].id))
            error_set(error, ERROR_INPUT, "--%s is for gates, and %s is a %s",
                      OPTIONS[FOR_GATES[i].id].name, sitting->tournament.name,
                      sitting->tournament.kind);
    return !error->kind && sitting_reopen(sitting, error) ? contest_play(sitting, error)
                                                          : EXIT_BAD_INPUT;
}

static ExitCode resume(const Arguments *arguments, Error *error) {
    Sitting sitting = {.arguments = arguments};
    ExitCode code = EXIT_BAD_INPUT;
    if (load(&sitting, error))
        code = (sitting.tournament.purpose == PURPOSE_GATE ? resume_gate : resume_event)(&sitting,
                                                                                         error);
    sitting_close(&sitting);
    return code;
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
                {OPTION_WARM_UP},
                {OPTION_OUTAGE_WAIT, "how long to pause for a network outage (default: as before)"},
                {OPTION_CONCURRENCY, "most games at once (default: as before)"},
                {OPTION_INSTANCES, "copies of each started bot (default: as before)"},
                {OPTION_DIRECTORY, "where the started bots run (default: as before)"},
                {OPTION_CA_FILE, "the certificates to trust for HTTPS (default: as before)"},
                GATE_OPTIONS,
                {OPTION_TRACE},
                OUTPUT_OPTIONS},
    .run = resume,
};
