#include "cli/commands.h"
#include "cli/solving.h"
#include "referee/rules/openings.h"

static bool read_opening(const Arguments *arguments, Opening *opening, Error *error) {
    int size = MIN_SIZE;
    if (!option_int(arguments, OPTION_SIZE, SOLVER_MIN_SIZE, MAX_SIZE, &size, error))
        return false;
    *opening = opening_from_corners(size);
    return option_starts(arguments, opening, error);
}

static ExitCode solve(const Arguments *arguments, Error *error) {
    Line line = {0};
    Solution solution;
    Solving solving = {0};
    if (!read_opening(arguments, &line.opening, error) || !option_moves(arguments, &line, error) ||
        !solving_read_options(arguments, &solving, error))
        return EXIT_BAD_INPUT;
    GameRecord game = record_from_line(line);
    Position position = line_position(&line);
    SolverStats stats = solve_position(&position, solving_begin(&solving), &solution);
    progress_clear(&solving.progress);
    solution_report(&game, &solution, stats, option_output(arguments));
    return solving_exit_code(solution_is_complete(&solution) ? EXIT_DONE : EXIT_UNDECIDED);
}

const Command COMMAND_SOLVE = {
    .name = "solve",
    .operands = "",
    .summary = "Find a position's exact value, and every winning move",
    .details = "About 40 open squares take a moment, and 50 may take minutes. If time runs out,\n"
               "it prints what it has proven and exits with 3. Ctrl-C prints the same.\n",
    .example = "kings solve --size 6 --moves '2|2 5|5'",
    .options = {{OPTION_SIZE, "the board size, from 3 to 15 (default: 8)"},
                {OPTION_STARTS, "the start squares, such as '2|3,6|6' (default: the corners)"},
                {OPTION_MOVES},
                {OPTION_MAX_TIME, "stop after so long (default: no limit)"},
                {OPTION_MEMORY},
                {OPTION_JSON}},
    .run = solve,
};
