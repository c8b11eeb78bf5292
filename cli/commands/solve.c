#include "cli/commands.h"
#include "cli/solving.h"
#include "referee/rules/openings.h"

#include <string.h>

#define SEPARATORS " ,\t\r\n"

static bool read_opening(const Arguments *arguments, Opening *opening, Error *error) {
    int size = MIN_SIZE;
    if (!option_int(arguments, OPTION_SIZE, SOLVER_MIN_SIZE, MAX_SIZE, &size, error))
        return false;
    *opening = opening_from_corners(size);
    return option_starts(arguments, opening, error);
}

static bool check_not_over(const GameRecord *game, Error *error) {
    Position position = record_position(game, game->plies);
    return position_moves(&position).count > 0 ||
           REFUSE(error, "the game is over after ply %d: the %s player %s. End the list before it",
                  game->plies, seat_name(position_turn(&position)),
                  position_is_captured(&position) ? "was captured" : "has no move");
}

static bool read_move(const char *word, GameRecord *game, Error *error) {
    static const char *const FAULTS[] = {[MOVE_OFF_BOARD] = "is off the board",
                                         [MOVE_NOT_ADJACENT] = "is not one step away",
                                         [MOVE_VISITED] = "has been visited"};
    Position position = record_position(game, game->plies);
    int ply = game->plies + 1;
    Point to;
    if (!point_parse(word, &to))
        return REFUSE(error, "ply %d, \"%.40s\", is not a square; write x|y, such as 2|2", ply,
                      word);
    Legality legality = position_judge(&position, to);
    if (legality != MOVE_LEGAL)
        return REFUSE(error, "ply %d is illegal: the %s player is on %s, and %.40s %s", ply,
                      seat_name(position_turn(&position)),
                      square_name(position_mover(&position)).text, word, FAULTS[legality]);
    game->moves[game->plies++] = square_at(to.x, to.y);
    return check_not_over(game, error);
}

static bool read_moves(const char *text, GameRecord *game, Error *error) {
    char *copy = string_copy(text), *rest;
    const char *word = strtok_r(copy, SEPARATORS, &rest);
    while (word && read_move(word, game, error))
        word = strtok_r(NULL, SEPARATORS, &rest);
    if (error->kind)
        error_prefix(error, "--moves");
    free(copy);
    return !error->kind;
}

static ExitCode solve(const Arguments *arguments, Error *error) {
    GameRecord game = {0};
    Solution solution;
    Solving solving = {0};
    if (!read_opening(arguments, &game.opening, error) ||
        !read_moves(option_string(arguments, OPTION_MOVES, ""), &game, error) ||
        !solving_read_options(arguments, &solving, error))
        return EXIT_BAD_INPUT;
    Position position = record_position(&game, game.plies);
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
