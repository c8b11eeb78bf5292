#include "cli/commands.h"
#include "cli/solving.h"
#include "db/games.h"
#include "reports/game.h"
#include "reports/notes.h"
#include "reports/svg.h"

enum { DEFAULT_SECONDS = 3 };

static bool check_needs_analyse(const Arguments *arguments, OptionId id, Error *error) {
    return !option_given(arguments, id) || option_given(arguments, OPTION_ANALYSE) ||
           REFUSE(error, "--%s is a limit for --analyse; add that, or leave it out",
                  OPTIONS[id].name);
}

static void analyse(Store *store, int64_t id, Solving *solving, Output output, Error *error) {
    StoredGame game;
    Analysis analysis;
    if (games_load(store, id, &game, error) && games_load_notes(store, &game.record, error) &&
        solve_game(&game.record, solving_begin(solving), &analysis, error)) {
        progress_clear(&solving->progress);
        game_report_loaded(store, &game, &analysis, output, error);
    }
    stored_game_free(&game);
}

static void print_logs(Store *store, int64_t id, Output output, Error *error) {
    StoredGame game;
    if (games_load(store, id, &game, error) && games_load_notes(store, &game.record, error))
        notes_print_logs(&game, output);
    stored_game_free(&game);
}

static ExitCode show(const Arguments *arguments, Error *error) {
    int64_t id;
    Solving solving = {.options.max_seconds = DEFAULT_SECONDS};
    if (!word_game_id(arguments->words[0], &id, error) ||
        !options_exclude(arguments, OPTION_ANALYSE, option_for_csv(arguments), error) ||
        !options_exclude(arguments, OPTION_ANALYSE, OPTION_SVG, error) ||
        !options_exclude(arguments, OPTION_LOG, OPTION_ANALYSE, error) ||
        !options_exclude(arguments, OPTION_LOG, option_for_csv(arguments), error) ||
        !options_exclude(arguments, OPTION_LOG, OPTION_SVG, error) ||
        !check_needs_analyse(arguments, OPTION_MAX_TIME, error) ||
        !check_needs_analyse(arguments, OPTION_MEMORY, error) ||
        !solving_read_options(arguments, &solving, error))
        return EXIT_BAD_INPUT;
    Store *store = store_open(option_database(arguments), STORE_READ, error);
    if (store && option_given(arguments, OPTION_ANALYSE))
        analyse(store, id, &solving, option_output(arguments), error);
    else if (store && option_given(arguments, OPTION_SVG))
        svg_print_game(store, id, option_output(arguments), error);
    else if (store && option_given(arguments, OPTION_LOG) && !option_given(arguments, OPTION_JSON))
        print_logs(store, id, option_output(arguments), error);
    else if (store)
        game_report(store, id, option_output(arguments), error);
    store_close(store);
    return solving_exit_code(EXIT_DONE);
}

const Command COMMAND_SHOW = {
    .name = "show",
    .operands = "ID",
    .summary = "Draw a stored game, with the evidence of any fault",
    .example = "kings show 17 --analyse",
    .min_words = 1,
    .max_words = 1,
    .options = {{OPTION_LOG},
                {OPTION_ANALYSE},
                {OPTION_MAX_TIME, "how long to analyse (default: 3)"},
                {OPTION_MEMORY},
                {OPTION_DB},
                {OPTION_JSON},
                {OPTION_CSV, "print the moves as CSV"},
                {OPTION_EXCEL},
                {OPTION_SVG}},
    .run = show,
};
