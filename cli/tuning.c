#include "cli/tuning.h"

#include "app/tune_bot.h"
#include "app/tune_files.h"
#include "base/file.h"
#include "cli/console.h"
#include "cli/naming.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "reports/tuning.h"

#include <ctype.h>
#include <string.h>

enum {
    DEFAULT_STEPS = 200,
    DEFAULT_PAIRS = 8,
    STATUS_LINES = 20,
    FAULTS_SHOWN = 3,
    FILE_NAME_BYTES = 60
};

/* The request. */

static bool read_parameters(const Arguments *arguments, Parameters *parameters, Error *error) {
    FOR_EACH (char *, text, &arguments->all_values[OPTION_PARAM]) {
        if (!parameters_add(parameters, *text, error)) {
            error_prefix(error, "--param %.100s", *text);
            return false;
        }
    }
    if (!parameters_check_pattern(parameters, arguments->words[0], error))
        return false;
    return parameters->count > 0 ||
           REFUSE(error, "name the numbers to tune, as in: kings tune 'cmd:EDGE={edge} ./start' "
                         "--param edge=6:0:30");
}

/* Reads the bot with these values in place, as any other command would read it. */
static bool read_bot_at(const char *word, const Parameters *parameters, Vector point,
                        Entries *entries, Error *error) {
    char *filled = parameters_fill_in(parameters, &point, word);
    naming_read_words((const char *[]){filled}, 1, entries, error);
    free(filled);
    return !error->kind;
}

static bool check_startable(const Address *address, Error *error) {
    if (address->kind == ADDRESS_URLS)
        return REFUSE(error, "a bot at a URL cannot be tuned: two versions play each other, and a "
                             "server holds one game at a time. Give the cmd: that starts it");
    return !address->command.fixed_port ||
           REFUSE(error, "a bot with a fixed port cannot be tuned, since two versions run at "
                         "once. Have it listen on $PORT or {port}, and write cmd: for cmd@");
}

/* The address with its placeholders back: what follows its first colon is as the word has it. */
static char *restore_pattern(const char *word, const Parameters *parameters, const Address *address,
                             Error *error) {
    Vector start = parameters_start(parameters);
    char *filled = parameters_fill_in(parameters, &start, word), *text = address_text(address);
    size_t head = strcspn(text, ":"), label = strlen(filled) - strlen(text + head);
    char *pattern = NULL;
    if (strncmp(word, filled, label) == 0)
        pattern = string_format("%.*s%s", (int)head, text, word + label);
    else
        error_set(error, ERROR_INPUT,
                  "a placeholder belongs in the command or the settings, not in the bot's name");
    free(filled);
    free(text);
    return pattern;
}

/* The bounds are read too, so that a strategy refuses a range that it cannot take. */
static bool read_bot(const char *word, BotTuningRequest *request, Error *error) {
    const Parameters *parameters = &request->parameters;
    Vector points[3] = {parameters_start(parameters)};
    for (int i = 0; i < parameters->count; i++) {
        points[1].values[i] = parameters->items[i].low;
        points[2].values[i] = parameters->items[i].high;
    }
    Entries entries = {0};
    for (size_t i = 0; i < COUNT_OF(points) && !error->kind; i++)
        read_bot_at(word, parameters, points[i], &entries, error);
    const Entry *entry = entries.items;
    if (!error->kind && check_startable(&entry->address, error))
        LIST_PUSH(&request->settings.entrants,
                  (Entrant){.name = string_copy(entry->name),
                            .version = string_copy(entry->version),
                            .address = restore_pattern(word, parameters, &entry->address, error)});
    entries_free(&entries);
    return !error->kind;
}

/* Caller frees. */
static char *usual_checkpoint(const char *name) {
    Text path = {0};
    for (; *name && path.length < FILE_NAME_BYTES; name++)
        text_append(&path, isalnum((unsigned char)*name) ? name : "_", 1);
    text_add(&path, ".tuning");
    return text_take(&path);
}

static bool check_files(const Arguments *arguments, const char *checkpoint, Error *error) {
    static const OptionId REPORTS[] = {OPTION_JUNIT, OPTION_MARKDOWN};
    for (size_t i = 0; i < COUNT_OF(REPORTS); i++)
        if (option_given(arguments, REPORTS[i]) &&
            file_is_same(checkpoint, arguments->values[REPORTS[i]]))
            return REFUSE(error, "--%s would overwrite %s", OPTIONS[REPORTS[i]].name, checkpoint);
    option_check_output_file(arguments, OPTION_OUT, error);
    return !error->kind && console_check_report_files(arguments, error);
}

static bool read_settings(const Arguments *arguments, BotTuningRequest *request, Error *error) {
    Tournament *settings = &request->settings;
    option_int(arguments, OPTION_STEPS, 1, MAX_STEPS, &request->steps, error);
    option_int(arguments, OPTION_PAIRS, 1, MAX_STEP_PAIRS, &settings->pairs, error);
    setup_read_gate(arguments, &request->rules, &request->budget, error);
    if (error->kind || !check_files(arguments, request->checkpoint, error))
        return false;
    tune_file_find_seed(request->checkpoint, &settings->seed);
    return setup_read_options(arguments, settings, error) &&
           setup_read_adjustments(arguments, &request->adjustments, error);
}

/* Progress and results. */

typedef struct {
    Progress *progress;
    const BotTuningRequest *request;
    int faults;
} Display;

static void introduce(void *context, const Spsa *spsa) {
    const Display *display = context;
    const BotTuningRequest *request = display->request;
    int done = spsa->steps.count, pairs = request->settings.pairs;
    *display->progress = progress_begin(done);
    progress_notice(display->progress, "Tuning %s: %d step%s of %d pair%s, seed %llu, saved in %s",
                    request->settings.entrants.items[0].name, request->steps,
                    plural(request->steps), pairs, plural(pairs), (unsigned long long)spsa->seed,
                    request->checkpoint);
    if (done == request->steps)
        progress_notice(display->progress,
                        "Every step has been played. Raise --steps to go on. If the bot has "
                        "changed, remove %s to start afresh.",
                        request->checkpoint);
    else if (done > 0)
        progress_notice(display->progress, "Resuming after step %d.", done);
}

static void show_step(void *context, const Spsa *spsa) {
    const Display *display = context;
    int done = spsa->steps.count, steps = display->request->steps;
    if (done * STATUS_LINES / steps > (done - 1) * STATUS_LINES / steps) {
        char *line = tuning_status_line(spsa, steps);
        progress_notice(display->progress, "%s", line);
        free(line);
    }
    progress_show_bar(display->progress, done, steps, "steps");
}

static void show_fault(void *context, int step, const char *what) {
    Display *display = context;
    if (++display->faults <= FAULTS_SHOWN)
        progress_notice(display->progress, "Warning: in step %d, %s", step, what);
    if (display->faults == FAULTS_SHOWN)
        progress_notice(display->progress, "Further faults are only counted.");
}

static void print_result(const char *bot, const Gate *gate) {
    const Entrant *versions = gate->tournament->entrants.items;
    if (string_equals(versions[VERSION_NEW].address, versions[VERSION_OLD].address))
        puts("\nThe steps ended on the starting values, so the gate compared the bot with itself.");
    static const char *const LEADS[] = {
        [VERDICT_PASS] = "The result passed the gate. As a bot for any command, it is",
        [VERDICT_FAIL] = "The result failed the gate, so keep the starting values. It was",
        [VERDICT_INCONCLUSIVE] = "The gate did not decide. The result is"};
    Text word = {0};
    text_add_shell_word(&word, bot);
    terminal_print(stdout, "\n%s:\n  %s\n", LEADS[gate_verdict(gate)], text_string(&word));
    text_free(&word);
}

static ExitCode gate_and_report(Console *console, const BotTuningRequest *request,
                                const BotTuning *tuning, bool *is_complete, Error *error) {
    Output output = option_output(console->arguments);
    bool is_text = output.format == OUTPUT_TEXT;
    progress_clear(&console->progress);
    tuning_report_parameters(&tuning->spsa,
                             is_text ? output : terminal_output(stderr, OUTPUT_TEXT));
    fputs("\n", is_text ? stdout : stderr);
    fflush(stdout);

    Outcome outcome;
    *is_complete = tune_bot_gate(&console->session, request, tuning, &outcome, error);
    ExitCode code = console_report(console, &outcome, *is_complete && is_text, error);
    Vector result = spsa_estimate(&tuning->spsa);
    char *bot = parameters_fill_in(&request->parameters, &result, console->arguments->words[0]);
    if (*is_complete && is_text)
        print_result(bot, &outcome.gate);
    else if (*is_complete)
        tuning_report_data(&tuning->spsa, bot, &outcome.gate, output);
    free(bot);
    outcome_free(&outcome);
    return code;
}

ExitCode tuning_run(const Arguments *arguments, Error *error) {
    BotTuningRequest request = {.settings = setup_defaults(KIND_GATE),
                                .steps = DEFAULT_STEPS,
                                .rules.sprt = {.elo0 = 0, .elo1 = 10}};
    request.settings.pairs = DEFAULT_PAIRS;
    Console console;
    Display display = {&console.progress, &request};
    BotTuning tuning = {0};
    char *usual = NULL;
    bool is_complete = false;
    ExitCode code = EXIT_DONE;
    if (console_open(&console, arguments, error) &&
        read_parameters(arguments, &request.parameters, error) &&
        read_bot(arguments->words[0], &request, error)) {
        usual = usual_checkpoint(request.settings.entrants.items[0].name);
        request.checkpoint = option_string(arguments, OPTION_OUT, usual);
        if (read_settings(arguments, &request, error) &&
            tune_bot(&console.session, &request,
                     &(BotTuningObserver){introduce, show_step, show_fault, &display}, &tuning,
                     error))
            code = gate_and_report(&console, &request, &tuning, &is_complete, error);
    }
    if (!is_complete && !error->kind)
        progress_notice(&console.progress,
                        "Stopped after step %d of %d. Run the same command again to resume.",
                        tuning.spsa.steps.count, request.steps);
    spsa_free(&tuning.spsa);
    adjustments_free(&request.adjustments);
    tournament_free(&request.settings);
    free(usual);
    return console_close(&console, is_complete, code, error);
}
