#include "cli/commands.h"
#include "cli/solving.h"
#include "cli/terminal.h"
#include "referee/rules/openings.h"

static bool read_opening(const Arguments *arguments, Opening *opening, Error *error) {
    int size = MIN_SIZE;
    if (!option_int(arguments, OPTION_SIZE, SOLVER_MIN_SIZE, MAX_SIZE, &size, error))
        return false;
    *opening = opening_from_corners(size);
    return option_starts(arguments, opening, error);
}

static bool read_options(const Arguments *arguments, Solving *solving, SolverShard *shard,
                         Error *error) {
    SolveOptions *options = &solving->options;
    options->checkpoint = option_string(arguments, OPTION_CHECKPOINT, NULL);
    options->wants_value_only = option_given(arguments, OPTION_VALUE_ONLY);
    solving_read_options(arguments, solving, error);
    option_threads(arguments, &options->threads, error);
    option_seed(arguments, &options->seed, error);
    option_shard(arguments, &shard->number, &shard->count, error);
    if (shard->count && !options->checkpoint)
        error_set(error, ERROR_INPUT, "--shard needs --checkpoint, to keep what the shard proves");
    if (shard->count && options->wants_value_only)
        error_set(error, ERROR_INPUT, "--shard and --value-only do not go together; choose one");
    return !error->kind;
}

/* Each of these two returns whether it finished. */
static bool solve_whole(const Line *line, Solving *solving, Output output, Error *error) {
    GameRecord game = record_from_line(*line);
    Position position = line_position(line);
    Solution solution;
    SolverStats stats;
    bool is_sound = solve_position(&position, solving_begin(solving), &solution, &stats, error);
    progress_clear(&solving->progress);
    if (!is_sound)
        return false;
    bool is_finished = solving->options.wants_value_only ? solution_has_value(&solution)
                                                         : solution_is_complete(&solution);
    solution_report(&game, &solution, is_finished, stats, output);
    return is_finished;
}

static bool solve_share(const Line *line, Solving *solving, SolverShard shard, Output output,
                        Error *error) {
    Position position = line_position(line);
    SolverStats stats;
    bool is_sound = solve_shard(&position, solving_begin(solving), &shard, &stats, error);
    progress_clear(&solving->progress);
    if (is_sound)
        solver_shard_report(&position, &shard, stats, output);
    bool is_finished = shard_is_solved(&shard);
    free(shard.lines.items);
    return is_finished;
}

static void say_what_is_next(const SolveOptions *options, const SolverShard *shard,
                             bool is_finished) {
    fflush(stdout);
    if (options->checkpoint && !is_finished)
        terminal_paragraph(stderr,
                           "The work so far is in %s. Run the same command again to resume.",
                           options->checkpoint);
    else if (shard->count)
        terminal_paragraph(stderr, "For the position's value, join all the shards' checkpoints "
                                   "with sort -u, and solve with that file and without --shard.");
}

static ExitCode solve(const Arguments *arguments, Error *error) {
    Line line = {0};
    Solving solving = {0};
    SolverShard shard = {0};
    if (!read_opening(arguments, &line.opening, error) || !option_moves(arguments, &line, error) ||
        !read_options(arguments, &solving, &shard, error))
        return EXIT_BAD_INPUT;
    Output output = option_output(arguments);
    bool is_finished = shard.count ? solve_share(&line, &solving, shard, output, error)
                                   : solve_whole(&line, &solving, output, error);
    if (!error->kind)
        say_what_is_next(&solving.options, &shard, is_finished);
    return solving_exit_code(is_finished ? EXIT_DONE : EXIT_UNDECIDED);
}

const Command COMMAND_SOLVE = {
    .name = "solve",
    .operands = "",
    .summary = "Find a position's exact value, and every winning move",
    .details = "About 47 open squares take a second, and 58 may take minutes. If time runs out,\n"
               "it prints what it has proven and exits with 3. Ctrl-C prints the same.\n"
               "\n"
               "To spread a solve over machines, run each --shard with a --checkpoint of its\n"
               "own. Join those files with sort -u, and solve once more with the result.\n",
    .example = "kings solve --size 6 --moves '2|2 5|5'",
    .options = {{OPTION_SIZE, "the board size, from 3 to 15 (default: 8)"},
                {OPTION_STARTS, "the start squares, such as '2|3,6|6' (default: the corners)"},
                {OPTION_MOVES},
                {OPTION_VALUE_ONLY},
                {OPTION_MAX_TIME, "stop after so long (default: no limit)"},
                {OPTION_MEMORY},
                THREADS_OPTION,
                {OPTION_CHECKPOINT},
                {OPTION_SHARD, "solve only this share of the opening lines"},
                {OPTION_SEED, "use other hash keys and another order of moves, to check a result"},
                {OPTION_JSON}},
    .run = solve,
};
