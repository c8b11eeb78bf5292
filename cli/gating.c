#include "cli/gating.h"

#include "base/file.h"
#include "cli/resuming.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "db/gates.h"
#include "reports/gate.h"

#define LOG_LINE_INTERVAL SECONDS(2)

static const struct {
    OptionId option;
    char *(*compose)(const Gate *gate, const char *trouble, Output output);
} REPORT_FILES[] = {{OPTION_JUNIT, gate_junit}, {OPTION_MARKDOWN, gate_markdown}};

typedef struct {
    Gate gate;
    Micros began_at, logged_at;
    int logged_pairs;
} Gating;

/* On a resume a limit may only rise: a lower one would throw away pairs that have been counted. */
static bool read_pair_limit(const Arguments *arguments, OptionId option, bool is_stored, int *limit,
                            Error *error) {
    int before = *limit;
    if (!option_int(arguments, option, 1, MAX_PAIRS, limit, error))
        return false;
    if (is_stored && *limit < before)
        return REFUSE(error, "--%s can be raised from %d, but not lowered", OPTIONS[option].name,
                      before);
    return true;
}

static bool read_pairs(const Arguments *arguments, Tournament *tournament, GateRules *rules,
                       Error *error) {
    bool is_stored = tournament->id != 0;
    if (!read_pair_limit(arguments, OPTION_MIN_PAIRS, is_stored, &rules->min_pairs, error))
        return false;
    if (!read_pair_limit(arguments, OPTION_MAX_PAIRS, is_stored, &rules->max_pairs, error))
        return false;
    if (rules->min_pairs > rules->max_pairs)
        return REFUSE(error, "--min-pairs (%d) must not be above --max-pairs (%d)",
                      rules->min_pairs, rules->max_pairs);
    if (rules->min_pairs > tournament->openings.count)
        return REFUSE(
            error, "--min-pairs is %d, but each pair needs its own opening and there are only %d",
            rules->min_pairs, tournament->openings.count);
    tournament->pairs = LESSER(rules->max_pairs, tournament->openings.count);
    return true;
}

bool gating_read_budget(const Arguments *arguments, Tournament *tournament, GateRules *rules,
                        Error *error) {
    if (!read_pairs(arguments, tournament, rules, error))
        return false;
    if (!setup_read_wait(arguments, OPTION_MAX_TIME, &rules->max_time_ms, error))
        return false;
    if (option_given(arguments, OPTION_MAX_TIME) && rules->max_time_ms == 0)
        return REFUSE(error, "--max-time must be above 0; leave it out for no limit");
    /* Better to hear of a bad path now than after an hour's play. */
    for (size_t i = 0; i < COUNT_OF(REPORT_FILES); i++) {
        const char *path = option_string(arguments, REPORT_FILES[i].option, NULL);
        if (path && !file_check_writable(path, error))
            return false;
        if (path && file_is_same(path, option_database(arguments)))
            return REFUSE(error, "--%s would overwrite the database",
                          OPTIONS[REPORT_FILES[i].option].name);
    }
    const char *junit = option_string(arguments, OPTION_JUNIT, NULL),
               *markdown = option_string(arguments, OPTION_MARKDOWN, NULL);
    return !junit || !markdown || !file_is_same(junit, markdown) ||
           REFUSE(error, "--junit and --markdown name the same file");
}

static bool on_game(void *context, const GameRecord *record) {
    Gate *gate = &((Gating *)context)->gate;
    gate_record(gate, record);
    return gate->ending == GATE_OPEN;
}

static bool on_tick(void *context, Progress *progress) {
    Gating *gating = context;
    Gate *gate = &gating->gate;
    Micros now = clock_steady();
    char *line = gate_status_line(gate);
    progress_show_line(progress, line);
    if (!progress->interactive && gate->counted > gating->logged_pairs &&
        now - gating->logged_at > LOG_LINE_INTERVAL) {
        progress_notice(progress, "%s", line);
        gating->logged_at = now;
        gating->logged_pairs = gate->counted;
    }
    free(line);
    return !gate->rules.max_time_ms ||
           now - gating->began_at < MILLISECONDS(gate->rules.max_time_ms);
}

static void write_report_files(const Arguments *arguments, const Gate *gate, Error *error) {
    const char *trouble = error->message;
    for (size_t i = 0; i < COUNT_OF(REPORT_FILES); i++) {
        const char *path = option_string(arguments, REPORT_FILES[i].option, NULL);
        char *content =
            path ? REPORT_FILES[i].compose(gate, trouble, option_output(arguments)) : NULL;
        if (content)
            file_write_text(path, content, error);
        free(content);
    }
}

ExitCode gating_give_up(const Sitting *sitting, const GateRules *rules, Error *error) {
    /* Bad usage changes nothing. */
    if (error->kind == ERROR_INPUT)
        return EXIT_BAD_INPUT;
    Gate gate = gate_begin(&sitting->tournament, *rules);
    write_report_files(sitting->arguments, &gate, error);
    gate_free(&gate);
    return EXIT_INFRASTRUCTURE;
}

static ExitCode play(Sitting *sitting, Gating *gating, Error *error) {
    const Sprt *sprt = &gating->gate.rules.sprt;
    const Tournament *tournament = &sitting->tournament;
    terminal_print(stderr, "%s: testing %g Elo against %g, in at most %d pairs, seed %llu\n",
                   tournament->name, sprt->elo1, sprt->elo0, tournament->pairs,
                   (unsigned long long)tournament->seed);
    sitting->quiet = true;
    sitting->on_game = on_game;
    sitting->on_tick = on_tick;
    sitting->context = gating;
    ExitCode code = sitting_run(sitting, error);
    if (code == EXIT_DONE && gating->gate.ending == GATE_OPEN)
        gating->gate.ending = GATE_OUT_OF_TIME;
    return code;
}

ExitCode gating_play(Sitting *sitting, const GateRules *rules, Error *error) {
    static const ExitCode CODES[] = {[VERDICT_PASS] = EXIT_DONE,
                                     [VERDICT_FAIL] = EXIT_FAILED,
                                     [VERDICT_INCONCLUSIVE] = EXIT_UNDECIDED};
    Gating gating = {.gate = gate_begin(&sitting->tournament, *rules),
                     .began_at = clock_steady(),
                     .logged_at = clock_steady()};
    Gate *gate = &gating.gate;
    ExitCode code = EXIT_DONE;
    if (gates_load_games(sitting->store, gate, error) && gates_save(sitting->store, gate, error) &&
        gate->ending == GATE_OPEN)
        code = play(sitting, &gating, error);
    if (code == EXIT_DONE && !error->kind && gates_save(sitting->store, gate, error)) {
        gate_report(gate, option_output(sitting->arguments));
        code = CODES[gate_verdict(gate)];
    }
    /* Written whatever happened, so that an earlier run's pass is not left lying there. */
    write_report_files(sitting->arguments, gate, error);
    if (gate->ending == GATE_OUT_OF_TIME || gate->ending == GATE_OUT_OF_PAIRS) {
        char *command = resuming_command(sitting->arguments, &sitting->tournament);
        fflush(stdout);
        if (gate->ending == GATE_OUT_OF_TIME)
            terminal_print(stderr, "To play on: %s\n", command);
        else
            terminal_print(stderr, "To play on: %s --max-pairs %d\n", command,
                           LESSER(2 * rules->max_pairs, MAX_PAIRS));
        free(command);
    }
    gate_free(gate);
    return code;
}
