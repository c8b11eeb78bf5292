#include "cli/console.h"

#include "base/file.h"
#include "cli/advice.h"
#include "cli/grading.h"
#include "cli/interrupt.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "referee/formats/label.h"
#include "reports/game.h"
#include "reports/gate.h"
#include "reports/standings.h"

#include <signal.h>

#define GATE_LOG_INTERVAL SECONDS(2)

char *console_resume_command(const Arguments *arguments, const char *tournament) {
    static const OptionId KEPT[] = {OPTION_DB, OPTION_GRADES, OPTION_JUNIT, OPTION_MARKDOWN,
                                    OPTION_WARM_UP};
    Text command = {0};
    text_add(&command, "kings resume");
    for (size_t i = 0; i < COUNT_OF(KEPT); i++) {
        if (option_given(arguments, KEPT[i])) {
            text_format(&command, " --%s ", OPTIONS[KEPT[i]].name);
            text_add_shell_word(&command, arguments->values[KEPT[i]]);
        }
    }
    if (option_given(arguments, OPTION_EXCEL))
        text_add(&command, " --excel");
    text_add(&command, *tournament == '-' ? " -- " : " ");
    text_add_shell_word(&command, tournament);
    return text_take(&command);
}

static void add_database(const Arguments *arguments, Text *command) {
    if (option_given(arguments, OPTION_DB)) {
        text_add(command, " --db ");
        text_add_shell_word(command, option_database(arguments));
    }
}

static char *word_hold(const Arguments *arguments, const Notice *notice) {
    Text text = {0};
    text_format(&text, "%s. To go on, from another terminal:\n  kings start-round %s --tournament=",
                notice->text, notice->rest);
    text_add_shell_word(&text, notice->subject);
    add_database(arguments, &text);
    return text_take(&text);
}

/* Some ways out depend on this command's own options. Caller frees. */
static char *word(const Console *console, const Notice *notice) {
    if (notice->cause == CAUSE_HELD)
        return word_hold(console->arguments, notice);
    if (notice->cause != CAUSE_UNFINISHED)
        return advice_for_notice(notice);
    char *command = console_resume_command(console->arguments, notice->subject);
    char *sentence = string_format("%s%s", notice->text, command);
    free(command);
    return sentence;
}

/* The observer. */

static void show_notice(void *context, const Notice *notice) {
    Console *console = context;
    char *sentence = word(console, notice);
    if (!console->is_checking)
        progress_notice(&console->progress, "%s", sentence);
    free(sentence);
}

static void show_trace(void *context, const char *url, bool sent, const char *bytes,
                       size_t length) {
    progress_trace(&((Console *)context)->progress, url, sent, bytes, length);
}

static void show_stored_commands(void *context, const Tournament *tournament) {
    (void)context;
    int shown = 0;
    FOR_EACH (const Entrant, entrant, &tournament->entrants) {
        if (entrant->withdrawn || !address_is_command(entrant->address))
            continue;
        if (shown++ == 0)
            terminal_print(stderr, "Running these stored commands in %s:\n", tournament->directory);
        terminal_print(
            stderr, "  %s=%s\n",
            entrant_short_label(tournament, (int)(entrant - tournament->entrants.items)).text,
            entrant->address);
    }
}

static void on_starting(void *context) {
    Console *console = context;
    /* Neither a bot that hangs up nor a closed pager may end the run. */
    signal(SIGPIPE, SIG_IGN);
    interrupt_catch_all();
    console->logged_at = clock_steady();
    if (console->is_checking)
        progress_show_line(&console->progress, "Checking...");
}

static void introduce(void *context, const Schedule *schedule, const Gate *gate) {
    Progress *progress = &((Console *)context)->progress;
    const Tournament *tournament = &schedule->tournament;
    unsigned long long seed = tournament->seed;
    int left = schedule_expected_games(schedule) - (schedule->total - schedule->due);
    *progress = progress_begin(schedule->total - schedule->due);
    if (gate)
        progress_notice(progress, "%s: testing %g Elo against %g, in at most %d pairs, seed %llu",
                        tournament->name, gate->rules.sprt.elo1, gate->rules.sprt.elo0,
                        tournament->pairs, seed);
    else if (tournament->purpose == PURPOSE_EVENT && !tournament->finished)
        progress_notice(progress, "%s: %d bots, %d game%s to play, seed %llu", tournament->name,
                        tournament->entrants.count, left, plural(left), seed);
}

static void announce(void *context, const Schedule *schedule, const GameRecord *record) {
    Progress *progress = &((Console *)context)->progress;
    /* On a terminal the bar stands for the ordinary games. */
    bool is_ordinary = !reason_is_fault(record->reason) || record->reason == REASON_ABSENT;
    if (schedule->tournament.purpose != PURPOSE_EVENT || (progress->interactive && is_ordinary))
        return;
    Text summary = {0};
    game_add_summary(&schedule->tournament, record, &summary);
    if (record->is_void)
        progress_notice(progress, "game %lld is void, and will be played again: %s",
                        (long long)record->id, text_string(&summary));
    else
        progress_notice(progress, "[%d/%d] game %lld: %s", schedule->total - schedule->due + 1,
                        schedule_expected_games(schedule), (long long)record->id,
                        text_string(&summary));
    text_free(&summary);
}

static void show_gate(Console *console, const Gate *gate) {
    char *line = gate_status_line(gate);
    progress_show_line(&console->progress, line);
    if (!console->progress.interactive && gate->counted > console->logged_pairs &&
        clock_steady() - console->logged_at > GATE_LOG_INTERVAL) {
        progress_notice(&console->progress, "%s", line);
        console->logged_at = clock_steady();
        console->logged_pairs = gate->counted;
    }
    free(line);
}

static void show_time_left(Console *console, const PlayProgress *play) {
    char *line = string_format("%d game%s, %s left", play->done, plural(play->done),
                               terminal_duration(play->seconds_left).text);
    progress_show_line(&console->progress, line);
    free(line);
}

static void show_progress(void *context, const PlayProgress *play) {
    Console *console = context;
    console->progress.least_seconds_left = play->seconds_left;
    if (play->gate)
        show_gate(console, play->gate);
    else if (play->expected > 1)
        progress_show_bar(&console->progress, play->done, play->expected, "games");
    else if (play->expected == 0 && play->seconds_left >= 0)
        show_time_left(console, play);
}

static void show_how_to_resume(void *context, const Tournament *tournament) {
    Console *console = context;
    char *command = console_resume_command(console->arguments, tournament->name);
    progress_clear(&console->progress);
    terminal_print(stderr, "Stopped. Every game announced is stored. To carry on:\n  %s\n",
                   command);
    free(command);
}

bool console_open(Console *console, const Arguments *arguments, Error *error) {
    *console = (Console){.arguments = arguments, .progress = progress_begin(0)};
    console->session.options = (SessionOptions){
        .database = option_database(arguments),
        .trace = {option_given(arguments, OPTION_TRACE) ? show_trace : NULL, console},
        .interrupts = &interrupt_count,
        .observer = {show_notice, show_stored_commands, on_starting, introduce, announce,
                     show_progress, show_how_to_resume, console},
    };
    return setup_read_wait(arguments, OPTION_WARM_UP, &console->session.options.warm_up_ms, error);
}

/* Results. */

static const struct {
    OptionId option;
    char *(*compose)(const Gate *gate, const char *trouble, Output output);
} REPORT_FILES[] = {{OPTION_JUNIT, gate_junit}, {OPTION_MARKDOWN, gate_markdown}};

bool console_check_report_files(const Arguments *arguments, Error *error) {
    for (size_t i = 0; i < COUNT_OF(REPORT_FILES); i++) {
        if (!option_check_output_file(arguments, REPORT_FILES[i].option, error))
            return false;
    }
    if (!option_check_output_file(arguments, OPTION_GRADES, error))
        return false;
    const char *junit = option_string(arguments, OPTION_JUNIT, NULL);
    const char *markdown = option_string(arguments, OPTION_MARKDOWN, NULL);
    return !junit || !markdown || !file_is_same(junit, markdown) ||
           REFUSE(error, "--junit and --markdown name the same file");
}

static void write_report_files(const Arguments *arguments, const Gate *gate, Error *error) {
    char *trouble = error->kind ? advice_for_error(error) : NULL;
    for (size_t i = 0; i < COUNT_OF(REPORT_FILES); i++) {
        const char *path = option_string(arguments, REPORT_FILES[i].option, NULL);
        char *content =
            path ? REPORT_FILES[i].compose(gate, trouble, option_output(arguments)) : NULL;
        if (content)
            file_write_text(path, content, error);
        free(content);
    }
    free(trouble);
}

static void show_how_to_see_losses(const Arguments *arguments, const Gate *gate) {
    const Tournament *tournament = gate->tournament;
    int64_t game = gate_telling_loss(gate);
    if (!game || gate_verdict(gate) == VERDICT_PASS ||
        option_output(arguments).format != OUTPUT_TEXT)
        return;
    Text text = {0};
    text_format(&text, "To see one loss, and to list them all:\n  kings show %lld",
                (long long)game);
    add_database(arguments, &text);
    text_add(&text, "\n  kings games --lost --bot ");
    text_add_shell_word(&text, entrant_label(tournament, VERSION_NEW).text);
    /* A name without a version would take in the old version's losses too. */
    const Entrant *sides = tournament->entrants.items;
    if (!sides[VERSION_NEW].version && sides[VERSION_OLD].lineage) {
        text_add(&text, " --opponent ");
        text_add_shell_word(&text, entrant_label(tournament, VERSION_OLD).text);
    }
    text_add(&text, " --tournament ");
    text_add_shell_word(&text, tournament->name);
    add_database(arguments, &text);
    fflush(stdout);
    terminal_print(stderr, "%s\n", text.bytes);
    text_free(&text);
}

static void show_how_to_play_on(const Arguments *arguments, const Gate *gate) {
    char *command = console_resume_command(arguments, gate->tournament->name);
    fflush(stdout);
    if (gate->ending == GATE_OUT_OF_TIME)
        terminal_print(stderr, "To play on: %s\n", command);
    else if (gate->ending == GATE_OUT_OF_PAIRS)
        terminal_print(stderr, "To play on: %s --max-pairs %d\n", command,
                       LESSER(2 * gate->rules.max_pairs, MAX_PAIRS));
    free(command);
}

ExitCode console_report(Console *console, const Outcome *outcome, bool is_complete, Error *error) {
    static const ExitCode CODES[] = {[VERDICT_PASS] = EXIT_DONE,
                                     [VERDICT_FAIL] = EXIT_FAILED,
                                     [VERDICT_INCONCLUSIVE] = EXIT_UNDECIDED};
    const Gate *gate = &outcome->gate;
    progress_clear(&console->progress);
    if (!gate->tournament) {
        if (is_complete && option_given(console->arguments, OPTION_GRADES))
            grading_report(console->arguments, console->session.store, outcome->tournament.id,
                           error);
        else if (is_complete)
            standings_report(&outcome->leaderboard, option_output(console->arguments));
        return EXIT_DONE;
    }
    if (is_complete) {
        gate_report(gate, option_output(console->arguments));
        show_how_to_see_losses(console->arguments, gate);
        show_how_to_play_on(console->arguments, gate);
    }
    /* Bad usage changes nothing. Whatever else happened, an earlier run's pass must not be left. */
    if (error->kind != ERROR_INPUT)
        write_report_files(console->arguments, gate, error);
    return CODES[gate_verdict(gate)];
}

ExitCode console_close(Console *console, bool is_complete, ExitCode code, Error *error) {
    progress_clear(&console->progress);
    session_close(&console->session);
    if (error->cause == CAUSE_UNFINISHED) {
        char *message = word(console, &(Notice){error->message, error->cause, error->subject});
        error_clear(error);
        *error = (Error){ERROR_INPUT, message};
    }
    return !is_complete && interrupt_signal ? (ExitCode)(EXIT_SIGNALLED + interrupt_signal) : code;
}
