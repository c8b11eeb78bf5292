#include "app/test_bot.h"
#include "base/file.h"
#include "bots/suite/standard.h"
#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/setup.h"
#include "reports/suite.h"

#include <unistd.h>

enum { GRACE_MS = 5000 };

/* `path` is NULL for the standard suite. */
static bool read_suite(const char *path, Suite *suite, Error *error) {
    if (!path)
        return suite_parse(standard_suite(), suite, error);
    char *text = file_read_text(path, LINES_FILE_LIMIT_MIB, error);
    if (text && !suite_parse(text, suite, error))
        error_prefix(error, "%s", path);
    free(text);
    return !error->kind;
}

static bool read_bot(const Arguments *arguments, Tournament *tournament, Error *error) {
    if (setup_read_bots(arguments, tournament, error))
        return true;
    if (access(arguments->words[0], F_OK) == 0)
        error_prefix(error, "the bot comes first, as in kings test BOT SUITE");
    return false;
}

static bool read_request(const Arguments *arguments, const char *path, Tournament *tournament,
                         Error *error) {
    tournament->seed = 0; /* the same answers each time, so that a fix can be seen to work */
    tournament->grace_ms = GRACE_MS;
    Arguments bot_alone = *arguments;
    bot_alone.word_count = 1;
    if (!setup_read_options(arguments, tournament, error) ||
        !read_bot(&bot_alone, tournament, error))
        return false;
    const char *junit = option_string(arguments, OPTION_JUNIT, NULL);
    if (junit && path && file_is_same(junit, path))
        return REFUSE(error, "--junit would overwrite the suite");
    return option_check_output_file(arguments, OPTION_JUNIT, error);
}

/* Whatever the ending, so that an earlier run's pass is not left in the file. */
static void write_junit(const char *path, const SuiteRun *run, Error *error) {
    char *trouble = error->kind ? advice_for_error(error) : NULL;
    char *xml = suite_junit(run, trouble);
    file_write_text(path, xml, error);
    free(xml);
    free(trouble);
}

static void show_progress(void *context, const PlayProgress *play) {
    progress_show_bar(&((Console *)context)->progress, play->done, play->expected, "positions");
}

static ExitCode test(const Arguments *arguments, Error *error) {
    const char *path = arguments->word_count > 1 ? arguments->words[1] : NULL;
    Console console;
    Tournament tournament = setup_defaults(KIND_CHECK);
    Suite suite = {0};
    bool is_complete = false;
    if (console_open(&console, arguments, error) &&
        read_request(arguments, path, &tournament, error) && read_suite(path, &suite, error)) {
        console.session.options.observer.progress = show_progress;
        is_complete = test_bot(&console.session, &tournament, &suite, error);
        progress_clear(&console.progress);
        SuiteRun run = {tournament.entrants.items[0].name, path ? path : "standard", &suite};
        if (is_complete)
            suite_report(&run, option_output(arguments));
        if (option_given(arguments, OPTION_JUNIT))
            write_junit(arguments->values[OPTION_JUNIT], &run, error);
    }
    ExitCode code = suite_score(&suite).all.passed == suite.count ? EXIT_DONE : EXIT_FAILED;
    suite_free(&suite);
    tournament_free(&tournament);
    return console_close(&console, is_complete, code, error);
}

const Command COMMAND_TEST = {
    .name = "test",
    .operands = "BOT [SUITE]",
    .summary = "Check a bot's move in each position of a suite",
    .details = "A suite is a file of lines such as: 8 1|1 8|8 2|2 7|7 best 3|3 3|2\n"
               "Without one it takes the standard suite, which kings suite prints.\n"
               "Exits with 1 if any position fails. No game is stored.\n",
    .example = "kings test flood\n"
               "  kings test 'cmd:./start' blunders.suite --junit suite.xml",
    .min_words = 1,
    .max_words = 2,
    .takes_bots = true,
    .options = {{OPTION_JUNIT, "write each position's result as JUnit XML"},
                {OPTION_TIMEOUT},
                {OPTION_MARGIN},
                {OPTION_NO_CLOCK},
                {OPTION_SEED, "another seed gives the bot other random numbers (default: 0)"},
                {OPTION_GRACE,
                 "how long to wait for a bot that does not answer /ping (default: 5)"},
                {OPTION_INSTANCES},
                {OPTION_DB, "a started bot's log goes beside this file (default: arena.db)"},
                {OPTION_CA_FILE},
                {OPTION_TRACE},
                {OPTION_JSON}},
    .run = test,
};
