#include "bots/sim.h"
#include "base/machine.h"
#include "bots/batch.h"
#include "bots/catalog.h"
#include "cli/commands.h"
#include "cli/progress.h"
#include "cli/setup.h"
#include "cli/terminal.h"
#include "referee/arena/address.h"
#include "reports/sim.h"

#include <string.h>

enum { DEFAULT_PAIRS = 1000, PAIRS_HELD_FOR_CSV = 4096, CACHE_LINE = 64 };

/* One thread's own. */
typedef struct {
    Bot bots[2];
    SimResult result;
    char apart[CACHE_LINE];
} Desk;

typedef struct {
    Tournament tournament;
    int leader; /* moves first in each pair's first game, as in `run` */
    Desk *desks;
    int threads;
    int first_pair;   /* of the batch in hand */
    GameRecord *held; /* its games, if they are to be printed */
    Progress progress;
} Sim;

static void play_pair(void *context, int thread, int job) {
    Sim *sim = context;
    Desk *desk = &sim->desks[thread];
    int wins = 0;
    for (int game = 0; game < 2; game++) {
        int first = sim->leader ^ game;
        GameRecord record =
            tournament_deal(&sim->tournament, (Fixture){{first, !first}, 1, sim->first_pair + job});
        sim_play((Bot *[]){&desk->bots[first], &desk->bots[!first]}, &record);
        wins += record.fixture.players[record.winner] == 0;
        desk->result.plies += record.plies;
        if (sim->held)
            sim->held[2 * job + game] = record;
        else
            record_free(&record);
    }
    pair_counts_add(&desk->result.pairs, wins);
}

static bool show_progress(void *context, int jobs_begun) {
    Sim *sim = context;
    progress_show_bar(&sim->progress, sim->first_pair + jobs_begun, sim->tournament.pairs, "pairs");
    return true;
}

static void play_all(Sim *sim, Output output) {
    bool print_games = output.format == OUTPUT_CSV;
    int pairs = sim->tournament.pairs, step = print_games ? PAIRS_HELD_FOR_CSV : pairs;
    if (print_games) {
        sim->held = NEW_ARRAY(GameRecord, 2 * (size_t)step);
        puts(SIM_CSV_HEADER);
    }
    for (; sim->first_pair < pairs; sim->first_pair += step) {
        int jobs = LESSER(step, pairs - sim->first_pair);
        batch_run(&(Batch){jobs, sim->threads, play_pair, show_progress, sim});
        progress_clear(&sim->progress);
        for (int i = 0; sim->held && i < 2 * jobs; i++) {
            sim_print_game(&sim->tournament, &sim->held[i], output);
            record_free(&sim->held[i]);
        }
    }
    free(sim->held);
}

static bool open_desks(Sim *sim, Error *error) {
    const Tournament *tournament = &sim->tournament;
    sim->threads =
        tournament->concurrency ? LESSER(tournament->concurrency, MAX_INSTANCES) : machine_cores();
    FOR_EACH (const Entrant, entrant, &tournament->entrants) {
        const Strategy *strategy = catalog_find(entrant->address);
        if (!strategy)
            return REFUSE(
                error,
                "sim plays only shipped strategies, and %s is not one. Use kings run or kings gate",
                entrant->name);
        if (strategy->keeps_memory)
            sim->threads = 1;
    }
    sim->desks = NEW_ARRAY(Desk, sim->threads);
    for (int i = 0; i < 2 * sim->threads; i++)
        if (!bot_open(&sim->desks[i / 2].bots[i % 2], tournament->entrants.items[i % 2].address,
                      error))
            return false;
    return true;
}

static SimResult close_desks(Sim *sim) {
    SimResult total = {.seconds = (double)(clock_steady() - sim->progress.began_at) / SECONDS(1)};
    for (Desk *desk = sim->desks; desk && desk < sim->desks + sim->threads; desk++) {
        total.pairs.lost += desk->result.pairs.lost;
        total.pairs.split += desk->result.pairs.split;
        total.pairs.won += desk->result.pairs.won;
        total.plies += desk->result.plies;
        bot_close(&desk->bots[0]);
        bot_close(&desk->bots[1]);
    }
    free(sim->desks);
    return total;
}

/* Here a word with no name or address in it cannot be a host, so a typo gets the list of
 * strategies. */
static bool check_strategies(const Arguments *arguments, Error *error) {
    for (int i = 0; i < arguments->word_count; i++)
        if (!strpbrk(arguments->words[i], "=:@") && !bot_check_spec(arguments->words[i], error))
            return false;
    return true;
}

static ExitCode run_sim(const Arguments *arguments, Error *error) {
    Sim sim = {.tournament = setup_simulation_defaults()};
    Tournament *tournament = &sim.tournament;
    Output output = option_output(arguments);
    tournament->pairs = option_given(arguments, OPTION_OPENINGS) ? 0 : DEFAULT_PAIRS;
    if (check_strategies(arguments, error) && setup_read_options(arguments, tournament, error) &&
        setup_read_bots(arguments, tournament, error) && open_desks(&sim, error)) {
        sim.leader = tournament_lot(tournament, 1) < tournament_lot(tournament, 0);
        sim.progress = progress_begin(0);
        play_all(&sim, output);
    }
    SimResult result = close_desks(&sim);
    if (!error->kind && output.format != OUTPUT_CSV)
        sim_report(tournament, &result, output);
    if (!error->kind && tournament->pairs > tournament->openings.count)
        terminal_paragraph(stderr,
                           "Warning: there are only %d openings, so deterministic bots repeat "
                           "their games, and the error is larger than shown.",
                           tournament->openings.count);
    tournament_free(tournament);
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
                {OPTION_CSV, "print each game as CSV"}},
    .run = run_sim,
};
