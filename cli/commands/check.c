#include "reports/check.h"
#include "app/casual.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/setup.h"
#include "referee/formats/bracket.h"

/* `event` gets the kind and the rounds of the event whose length is to be estimated. */
static bool read_request(const Arguments *arguments, Tournament *tournament, Tournament *event,
                         Error *error) {
    tournament->seed = 0; /* the same games each time, so that a fix can be seen to work */
    if (!setup_read_options(arguments, tournament, error) ||
        !setup_read_bots(arguments, tournament, error))
        return false;
    if (tournament->entrants.count == 0)
        return REFUSE(error,
                      "check needs a bot or a --roster, as in: kings check http://127.0.0.1:8080");
    event->rounds = bracket_rounds(tournament->entrants.count);
    if (!setup_read_format(arguments, event, error))
        return false;
    return !tournament_is_league(event) ||
           REFUSE(error, "a league lasts as long as you choose, so there is nothing to forecast");
}

static ExitCode report(const Tournament *tournament, const Tournament *asked, const Exams *exams,
                       Output output) {
    /* The same settings and bots, less the sparring partner. */
    Tournament event = *tournament;
    tournament_set_kind(&event, asked->kind);
    event.rounds = asked->rounds;
    event.entrants.count = exams->count;
    check_report(&event, exams->items, output);
    FOR_EACH (const Exam, exam, exams)
        if (exam_grade(exam) == GRADE_FAILED)
            return EXIT_FAILED;
    return EXIT_DONE;
}

static ExitCode check(const Arguments *arguments, Error *error) {
    Console console;
    Tournament tournament = setup_defaults(KIND_CHECK), event = {0};
    Exams exams = {0};
    bool is_complete = false;
    if (console_open(&console, arguments, error) &&
        read_request(arguments, &tournament, &event, error)) {
        console.is_checking = true;
        is_complete = check_bots(&console.session, &tournament, &exams, error);
    }
    progress_clear(&console.progress);
    ExitCode code =
        is_complete ? report(&tournament, &event, &exams, option_output(arguments)) : EXIT_DONE;
    exams_free(&exams);
    tournament_free(&tournament);
    return console_close(&console, is_complete, code, error);
}

const Command COMMAND_CHECK = {
    .name = "check",
    .operands = "[BOT...]",
    .summary = "Find out whether a bot keeps the protocol",
    .details = "Exits with 1 if a check fails; warnings do not count. Given several bots, it\n"
               "estimates how long their event will take. Describe that as you would to run.\n",
    .example = "kings check http://127.0.0.1:8080\n"
               "  kings check --roster teams.csv --format swiss --rounds 7",
    .max_words = ANY_NUMBER,
    .takes_bots = true,
    .options = {ROSTER_OPTIONS,
                {OPTION_ALLOW_COMMANDS},
                {OPTION_FORMAT},
                {OPTION_ROUNDS},
                {OPTION_PAIRS},
                {OPTION_SIZES},
                {OPTION_OPENINGS},
                {OPTION_DB},
                {OPTION_TIMEOUT},
                {OPTION_GRACE,
                 "how long a started bot has to come up; it always gets 30 (default: 60)"},
                {OPTION_SEED, "another seed plays other games (default: 0)"},
                {OPTION_CONCURRENCY},
                {OPTION_CA_FILE},
                {OPTION_TRACE},
                OUTPUT_OPTIONS},
    .run = check,
};
