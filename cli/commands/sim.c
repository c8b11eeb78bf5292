#include "app/sim.h"
#include "bots/bot.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/setup.h"
#include "cli/terminal.h"

#include <string.h>

enum { DEFAULT_PAIRS = 1000 };

typedef struct {
    const Tournament *tournament;
    Output output;
    Progress progress;
    bool has_header;
} Display;

static void show_bar(void *context, int pairs_begun) {
    Display *display = context;
    progress_show_bar(&display->progress, pairs_begun, display->tournament->pairs, "pairs");
}

static void print_game(void *context, const GameRecord *record) {
    Display *display = context;
    progress_clear(&display->progress);
    if (!display->has_header)
        csv_print_header(SIM_CSV_HEADER, display->output);
    display->has_header = true;
    sim_print_game(display->tournament, record, display->output);
}

static void simulate(const Tournament *tournament, Output output, Error *error) {
    Display display = {tournament, output, progress_begin(0)};
    SimObserver observer = {show_bar, output.format == OUTPUT_CSV ? print_game : NULL, &display};
    SimResult result;
    if (!sim_run(tournament, &observer, &result, error))
        return;
    progress_clear(&display.progress);
    if (output.format != OUTPUT_CSV)
        sim_report(tournament, &result, output);
    if (tournament->pairs > tournament->openings.count)
        terminal_paragraph(stderr,
                           "Warning: there are only %d openings, so deterministic bots repeat "
                           "their games, and the error is larger than shown.",
                           tournament->openings.count);
}

/* A bare word cannot be a host here, so a typo is answered with the list of strategies. */
static bool check_strategies(const Arguments *arguments, Error *error) {
    for (int i = 0; i < arguments->word_count; i++)
        if (!strpbrk(arguments->words[i], "=:@") && !bot_check_spec(arguments->words[i], error))
            return false;
    return true;
}

static ExitCode run_sim(const Arguments *arguments, Error *error) {
    Tournament tournament = setup_simulation_defaults();
    tournament.pairs = option_given(arguments, OPTION_OPENINGS) ? 0 : DEFAULT_PAIRS;
    if (check_strategies(arguments, error) && setup_read_options(arguments, &tournament, error) &&
        setup_read_bots(arguments, &tournament, error))
        simulate(&tournament, option_output(arguments), error);
    tournament_free(&tournament);
    return EXIT_DONE;
}

const Command COMMAND_SIM = {
    .name = "sim",
    .operands = "A B",
    .summary = "Play two shipped bots in this process, on all cores",
    .details = "The games are those that run would play with the same options. None is stored.\n",
    .example = "kings sim flood reference --pairs 10000",
    .min_words = 2,
    .max_words = 2,
    .hints = {.strategies = true},
    .options = {{OPTION_PAIRS,
                 "seat-swapped pairs of games (default: 1000; with --openings, as for run)"},
                RANDOM_OPENINGS_OPTION,
                {OPTION_SIZES},
                {OPTION_SEED},
                THREADS_OPTION,
                {OPTION_JSON},
                {OPTION_CSV, "print each game as CSV"},
                {OPTION_EXCEL}},
    .run = run_sim,
};
