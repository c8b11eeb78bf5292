#include "cli/command.h"
#include "reports/game.h"
#include "reports/svg.h"

static ExitCode show(const Arguments *arguments, Error *error) {
    int64_t id;
    if (!word_game_id(arguments->words[0], &id, error))
        return EXIT_BAD_INPUT;
    Store *store = store_open(option_database(arguments), STORE_READ, error);
    if (store && option_given(arguments, OPTION_SVG))
        svg_print_game(store, id, error);
    else if (store)
        game_report(store, id, option_output(arguments), error);
    store_close(store);
    return EXIT_DONE;
}

const Command COMMAND_SHOW = {
    .name = "show",
    .operands = "ID",
    .summary = "Draw a stored game, with the evidence of any fault",
    .example = "kings show 17",
    .min_words = 1,
    .max_words = 1,
    .options = {{OPTION_DB}, {OPTION_JSON}, {OPTION_CSV, "print the moves as CSV"}, {OPTION_SVG}},
    .run = show,
};
