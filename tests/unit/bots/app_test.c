/* The functions behind `kings sim`, `solve` and `tune`, called as any front end would call them. */
#include "tests/unit/support.h"

#include "app/sim.h"
#include "app/solve.h"
#include "app/tune.h"
#include "base/file.h"
#include "referee/causes.h"
#include "referee/formats/kinds.h"

#include <unistd.h>

static void count_game(void *games, const GameRecord *record) {
    assert_int_equal(record->fixture.pair, (*(int *)games)++ / 2);
}

TEST(a_simulation_reports_its_games_in_order_and_refuses_a_url) {
    Entrant entrants[] = {{.name = "a", .address = "flood"}, {.name = "b", .address = "random"}};
    Tournament tournament = {.pairs = 40,
                             .concurrency = 3,
                             .entrants = {entrants, 2},
                             .openings = openings_random(1 << 8, 1)};
    Error error = {0};
    assert_true(tournament_set_kind(&tournament, KIND_ROUND_ROBIN));
    int games = 0;
    SimResult result;
    assert_true(sim_run(&tournament, &(SimObserver){.on_game = count_game, .context = &games},
                        &result, &error));
    assert_int_equal(games, 80);
    assert_int_equal(result.pairs.won + result.pairs.split + result.pairs.lost, 40);
    assert_true(result.pairs.won > 30);
    entrants[1].address = "http://127.0.0.1:1";
    assert_false(sim_run(&tournament, &(SimObserver){0}, &result, &error));
    assert_int_equal(error.cause, CAUSE_NOT_SHIPPED);
    assert_refused(&error, "b is not one");
    free(tournament.openings.items);
}

static void stop_solver(void *stop, const SolveProgress *now) {
    assert_true(now->ply == 0 && !solution_is_complete(now->solution));
    *(atomic_int *)stop = now->stats.nodes > 2000;
}

TEST(the_solver_finishes_unless_it_is_stopped) {
    Position small = position_start(opening_from_corners(4)),
             large = position_start(opening_from_corners(9));
    Solution solution;
    SolverStats stats;
    Error error = {0};
    assert_true(
        solve_position(&small, &(SolveOptions){.memory_mib = 1}, &solution, &stats, &error));
    assert_false(stats.was_interrupted);
    assert_int_equal(solution_value(&solution), VALUE_LOSS);
    atomic_int stop = 0;
    SolveOptions options = {
        .memory_mib = 1, .stop = &stop, .on_progress = stop_solver, .context = &stop};
    assert_true(solve_position(&large, &options, &solution, &stats, &error));
    assert_true(stats.was_interrupted);
    assert_int_equal(solution_value(&solution), VALUE_UNKNOWN);
}

static void stop_tuner(void *stop, GenerationFitness fitness) {
    assert_true(fitness.best >= fitness.mean);
    *(atomic_int *)stop = 1;
}

/* Finishes the run and removes its files. Returns the last checkpoint, which the caller frees. */
static char *finish(const TuneRequest *request) {
    Error error = {0};
    TuneResult result;
    assert_true(tune_run(request, &(TuneObserver){0}, &result, &error) && result.is_finished);
    char *path = string_format("%s.checkpoint", request->out);
    char *text = file_read_text(path, CHECKPOINT_LIMIT_MIB, &error);
    assert_true(unlink(path) == 0 && unlink(request->out) == 0);
    free(path);
    return text;
}

TEST(a_tuning_run_that_is_stopped_resumes_to_the_same_result) {
    char directory[] = "/tmp/kings-tune-test-XXXXXX";
    char *out = string_format("%s/weights", mkdtemp(directory));
    Openings openings = openings_random(1 << 8, 1);
    TuneRequest request = {"forager",        {"reference"},   .population = 4,
                           .generations = 3, .pairs = 2,      .threads = 2,
                           .seed = 7,        .sizes = 1 << 8, .openings = &openings,
                           .out = out,       .recipe = ""};
    char *unbroken = finish(&request);
    atomic_int stop = 0;
    TuneResult result;
    TuneObserver observer = {&stop, .on_generation = stop_tuner, .context = &stop};
    assert_true(tune_run(&request, &observer, &result, &(Error){0}));
    assert_true(!result.is_finished && result.generations_saved == 1);
    uint64_t seed = 0;
    tune_find_seed(out, &seed);
    assert_int_equal(seed, 7);
    assert_owned_string(finish(&request), unbroken);
    assert_int_equal(rmdir(directory), 0);
    free(unbroken);
    free(openings.items);
    free(out);
}

TEST_GROUP(bots_app, CASE(a_simulation_reports_its_games_in_order_and_refuses_a_url),
           CASE(the_solver_finishes_unless_it_is_stopped),
           CASE(a_tuning_run_that_is_stopped_resumes_to_the_same_result))
