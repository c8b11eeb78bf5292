#include "reports/check.h"
#include "bots/bot.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/setup.h"
#include "cli/sitting.h"
#include "db/games.h"
#include "db/tournaments.h"
#include "referee/arena/examiner.h"

typedef struct {
    Console console; /* first, so that it serves as the venue's context */
    Examiner *examiner;
    Bot partner;
    Error *error;
} Check;

static Square spar(void *context, const GameRecord *record, const Position *position) {
    Bot *partner = &((Check *)context)->partner;
    bot_begin_game(partner, record->seeds[position_turn(position)]);
    return bot_move(partner, position);
}

static void on_end(void *context, const Error *error) {
    Check *check = context;
    if (error->kind)
        error_set(check->error, error->kind, "%s", error->message);
    examiner_stop(check->examiner);
}

static void on_interrupt(Console *console) {
    examiner_stop(((Check *)console)->examiner);
}

/* The report says all that the arena's notices would. */
static void keep_quiet(void *context, const char *sentence) {
    (void)context, (void)sentence;
}

static ExitCode examine(Sitting *sitting, Exam *exams, Error *error) {
    Check check = {.error = error};
    if (!bot_open(&check.partner, STRATEGY_SPARRING.name, error))
        return EXIT_INFRASTRUCTURE;
    console_open(&check.console, sitting->arguments, sitting->claims, on_interrupt);
    check.console.venue.notice = keep_quiet;
    progress_show_line(&check.console.progress, "Checking...");
    check.examiner = examiner_open(&check.console.venue, &(ExaminerHooks){spar, on_end},
                                   &sitting->tournament, exams);
    ExitCode code = console_run(&check.console);
    examiner_free(check.examiner);
    bot_close(&check.partner);
    return code;
}

static bool save_games(Sitting *sitting, const Exam *exams, int count, Error *error) {
    LIST(GameRecord *) finished = {0};
    for (const Exam *exam = exams; exam < exams + count; exam++)
        FOR_EACH (GameRecord *, game, &exam->games)
            if ((*game)->detail)
                LIST_PUSH(&finished, *game);
    games_save(sitting->store, &sitting->tournament, finished.items, finished.count, error);
    free(finished.items);
    return !error->kind;
}

static ExitCode check_all(Sitting *sitting, const Tournament *event, Error *error) {
    int count = sitting->tournament.entrants.count - 1;
    Exam *exams = NEW_ARRAY(Exam, count);
    for (int i = 0; i < count; i++)
        exams[i] = exam_begin(i, count);
    ExitCode code = examine(sitting, exams, error);
    if (code != EXIT_DONE || error->kind)
        tournaments_discard_if_empty(sitting->store, sitting->tournament.id);
    else if (save_games(sitting, exams, count, error))
        check_report(event, exams, option_output(sitting->arguments));
    for (int i = 0; i < count; i++) {
        if (code == EXIT_DONE && exam_grade(&exams[i]) == GRADE_FAILED)
            code = EXIT_FAILED;
        exam_free(&exams[i]);
    }
    free(exams);
    return code;
}

static ExitCode check(const Arguments *arguments, Error *error) {
    Sitting sitting = {.arguments = arguments, .tournament = setup_defaults(KIND_CHECK)};
    Tournament *tournament = &sitting.tournament;
    /* The same games each time, so that a fix can be seen to work. */
    tournament->seed = 0;
    ExitCode code = EXIT_BAD_INPUT;
    if (setup_read_options(arguments, tournament, error) &&
        setup_read_bots(arguments, tournament, error)) {
        const char *partner = STRATEGY_SPARRING.name;
        LIST_PUSH(&tournament->entrants,
                  (Entrant){.name = string_copy(partner), .address = string_copy(partner)});
        /* The same settings and bots, less the partner, as the event that they would play. */
        Tournament event = *tournament;
        if (--event.entrants.count == 0)
            error_set(error, ERROR_INPUT,
                      "check needs a bot or a --roster, as in: kings check http://127.0.0.1:8080");
        else if (setup_read_format(arguments, &event, error) &&
                 setup_read_rounds(arguments, &event, error) && sitting_create(&sitting, error))
            code = check_all(&sitting, &event, error);
    }
    sitting_close(&sitting);
    return code;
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
    .options = {{OPTION_ROSTER},
                {OPTION_ALLOW_COMMANDS},
                {OPTION_FORMAT},
                {OPTION_ROUNDS},
                {OPTION_PAIRS},
                {OPTION_SIZES},
                {OPTION_OPENINGS},
                {OPTION_DB},
                {OPTION_TIMEOUT},
                {OPTION_SEED, "another seed plays other games (default: 0)"},
                {OPTION_CONCURRENCY},
                {OPTION_CA_FILE},
                {OPTION_TRACE},
                OUTPUT_OPTIONS},
    .run = check,
};
