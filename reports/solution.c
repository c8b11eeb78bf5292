#include "reports/solution.h"

#include "reports/board.h"

static const char *const VALUE_NAMES[] = {
    [VALUE_UNKNOWN] = "unknown", [VALUE_WIN] = "win", [VALUE_LOSS] = "loss"};

void solution_add_moves(const Moves *moves, Text *text) {
    for (int i = 0; i < moves->count; i++)
        text_format(text, "%s%s", i ? " " : "", square_name(moves->to[i]).text);
    if (moves->count == 0)
        text_add(text, "none");
}

static void add_effort(SolverStats effort, Text *text) {
    text_format(text, "%s, ", output_duration(effort.seconds).text);
    if (effort.nodes >= 1000000)
        text_format(text, "%.1f million nodes", (double)effort.nodes / 1e6);
    else
        text_format(text, "%d node%s", (int)effort.nodes, plural((long long)effort.nodes));
}

static void add_verdicts(const Solution *solution, Text *text) {
    text_add(text, "winning ");
    solution_add_moves(&solution->winning, text);
    text_add(text, "; losing ");
    solution_add_moves(&solution->losing, text);
    text_add(text, "; unproven ");
    solution_add_moves(&solution->unproven, text);
}

void solution_add_progress(const Solution *solution, SolverStats effort, Text *text) {
    add_effort(effort, text);
    text_add(text, "; ");
    add_verdicts(solution, text);
}

void solution_print_effort(SolverStats effort, bool finished, Output output) {
    Text text = {0};
    add_effort(effort, &text);
    if (finished)
        fprintf(output.stream, "Proven in %s.\n", text_string(&text));
    else if (effort.was_interrupted)
        fprintf(output.stream, "Interrupted after %s.\n", text_string(&text));
    else
        fprintf(output.stream, "Out of time after %s.%s\n", text_string(&text),
                output_hint(output, HINT_SOLVE_LONGER));
    text_free(&text);
}

static int add_notes(const Moves *moves, const char *word, BoardNote *notes, int count) {
    for (int i = 0; i < moves->count; i++)
        notes[count++] = (BoardNote){moves->to[i], word};
    return count;
}

void solution_print_board(const GameRecord *game, int plies, const Solution *solution,
                          const Square *played, Output output) {
    BoardNote notes[DIRECTIONS + 1];
    int count = add_notes(&solution->winning, "win", notes, 0);
    count = add_notes(&solution->unproven, "?", notes, count);
    if (played)
        notes[count++] = (BoardNote){*played, "bad"};
    board_print(game, plies, notes, count, output);
    fputc('\n', output.stream);
}

static void print_text(const GameRecord *game, const Solution *solution, SolverStats effort,
                       Output output) {
    Position position = record_position(game, game->plies);
    Seat turn = position_turn(&position);
    solution_print_board(game, game->plies, solution, NULL, output);
    fprintf(output.stream, "The %s player, %c on %s, is to move at ply %d.\nValue: %s\n",
            seat_name(turn), "XO"[turn], square_name(position_mover(&position)).text,
            game->plies + 1, VALUE_NAMES[solution_value(solution)]);
    Text moves = {0};
    if (solution_is_complete(solution)) {
        solution_add_moves(&solution->winning, &moves);
    } else {
        text_add(&moves, "unknown\nSo far: ");
        add_verdicts(solution, &moves);
    }
    fprintf(output.stream, "Winning moves: %s\n", text_string(&moves));
    solution_print_effort(effort, solution_is_complete(solution), output);
    text_free(&moves);
}

static cJSON *squares_json(const Square *squares, int count) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateString(square_name(squares[i]).text));
    return array;
}

static cJSON *moves_json(const Moves *moves) {
    return squares_json(moves->to, moves->count);
}

void solution_add_json(const Solution *solution, cJSON *object) {
    cJSON_AddItemToObject(object, "winning",
                          solution_is_complete(solution) ? moves_json(&solution->winning)
                                                         : cJSON_CreateNull());
    cJSON_AddItemToObject(object, "proven_winning", moves_json(&solution->winning));
    cJSON_AddItemToObject(object, "proven_losing", moves_json(&solution->losing));
    cJSON_AddItemToObject(object, "unproven", moves_json(&solution->unproven));
}

void solution_add_effort_json(SolverStats effort, cJSON *object) {
    cJSON_AddNumberToObject(object, "nodes", (double)effort.nodes);
    json_add_real(object, "seconds", true, effort.seconds, 3);
}

static void print_json(const GameRecord *game, const Solution *solution, SolverStats effort,
                       Output output) {
    Position position = record_position(game, game->plies);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "size", game->opening.size);
    cJSON_AddItemToObject(object, "starts", squares_json(game->opening.starts, SEATS));
    cJSON_AddNumberToObject(object, "plies", game->plies);
    json_add_string(object, "to_move", seat_name(position_turn(&position)));
    json_add_string(object, "value", VALUE_NAMES[solution_value(solution)]);
    cJSON_AddBoolToObject(object, "complete", solution_is_complete(solution));
    solution_add_json(solution, object);
    solution_add_effort_json(effort, object);
    json_print(object, output);
}

void solution_report(const GameRecord *game, const Solution *solution, SolverStats effort,
                     Output output) {
    if (output.format == OUTPUT_JSON)
        print_json(game, solution, effort, output);
    else
        print_text(game, solution, effort, output);
}
