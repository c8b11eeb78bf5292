/* The solver may be stopped at any time, so what is proven is kept apart from what is unknown. */
#include "reports/solution.h"

#include "reports/board.h"
#include "reports/table.h"

static const char *const VALUE_NAMES[] = {
    [VALUE_UNKNOWN] = "unknown", [VALUE_WIN] = "win", [VALUE_LOSS] = "loss"};

static void add_moves(const Moves *moves, Text *text) {
    moves_write(moves, " ", text);
    if (moves->count == 0)
        text_add(text, "none");
}

void solver_stats_write(SolverStats stats, Text *text) {
    text_format(text, "%s, ", output_duration(stats.seconds).text);
    if (stats.nodes >= 1000000000)
        text_format(text, "%.2f billion nodes", (double)stats.nodes / 1e9);
    else if (stats.nodes >= 1000000)
        text_format(text, "%.1f million nodes", (double)stats.nodes / 1e6);
    else
        text_format(text, "%d node%s", (int)stats.nodes, plural((long long)stats.nodes));
}

static void add_verdicts(const Solution *solution, Text *text) {
    text_add(text, "winning ");
    add_moves(&solution->winning, text);
    text_add(text, "; losing ");
    add_moves(&solution->losing, text);
    text_add(text, "; unproven ");
    add_moves(&solution->unproven, text);
}

void solution_add_progress(const Solution *solution, SolverStats stats, Text *text) {
    solver_stats_write(stats, text);
    text_add(text, "; ");
    add_verdicts(solution, text);
}

/* How much was searched, and why the search stopped if it is not `finished`. */
static void print_stats(SolverStats stats, bool finished, Output output) {
    Text text = {0};
    solver_stats_write(stats, &text);
    if (finished)
        fprintf(output.stream, "Proven in %s.\n", text_string(&text));
    else if (stats.was_interrupted)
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

static void print_board(const GameRecord *game, const Solution *solution, Output output) {
    BoardNote notes[DIRECTIONS];
    int count = add_notes(&solution->winning, "win", notes, 0);
    count = add_notes(&solution->unproven, "?", notes, count);
    board_print(game, game->plies, notes, count, output);
    fputc('\n', output.stream);
}

static void print_text(const GameRecord *game, const Solution *solution, bool is_finished,
                       SolverStats stats, Output output) {
    Position position = record_position(game, game->plies);
    Seat turn = position_turn(&position);
    print_board(game, solution, output);
    fprintf(output.stream, "The %s player, %c on %s, is to move at ply %d.\nValue: %s\n",
            seat_name(turn), "XO"[turn], square_name(position_mover(&position)).text,
            game->plies + 1, VALUE_NAMES[solution_value(solution)]);
    Text moves = {0};
    if (solution_is_complete(solution)) {
        add_moves(&solution->winning, &moves);
    } else if (is_finished) {
        add_moves(&solution->winning, &moves);
        text_add(&moves, ", and perhaps others");
    } else {
        text_add(&moves, "unknown\nSo far: ");
        add_verdicts(solution, &moves);
    }
    fprintf(output.stream, "Winning moves: %s\n", text_string(&moves));
    print_stats(stats, is_finished, output);
    text_free(&moves);
}

static cJSON *squares_json(const Square *squares, int count) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateString(square_name(squares[i]).text));
    return array;
}

cJSON *move_list_json(const Moves *moves) {
    return squares_json(moves->to, moves->count);
}

/* "winning" is null until every move is proven, so that a partial list is not taken as complete. */
void solution_add_json(const Solution *solution, cJSON *object) {
    cJSON_AddItemToObject(object, "winning",
                          solution_is_complete(solution) ? move_list_json(&solution->winning)
                                                         : cJSON_CreateNull());
    cJSON_AddItemToObject(object, "proven_winning", move_list_json(&solution->winning));
    cJSON_AddItemToObject(object, "proven_losing", move_list_json(&solution->losing));
    cJSON_AddItemToObject(object, "unproven", move_list_json(&solution->unproven));
}

static void print_json(const GameRecord *game, const Solution *solution, SolverStats stats,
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
    cJSON_AddNumberToObject(object, "nodes", (double)stats.nodes);
    json_add_real(object, "seconds", true, stats.seconds, 3);
    json_print(object, output);
}

void solution_report(const GameRecord *game, const Solution *solution, bool is_finished,
                     SolverStats stats, Output output) {
    if (output.format == OUTPUT_JSON)
        print_json(game, solution, stats, output);
    else
        print_text(game, solution, is_finished, stats, output);
}

void solver_shard_add_progress(const SolverShard *shard, SolverStats stats, Text *text) {
    solver_stats_write(stats, text);
    if (!shard->is_listed)
        text_add(text, "; choosing the lines");
    else
        text_format(text, "; %d of %d lines solved", shard_lines_solved(shard), shard->lines.count);
}

/* NULL while it is unknown. */
static const char *winner_after(const Position *position, const SolvedLine *line) {
    Seat mover = line->plies % 2 ? seat_other(position_turn(position)) : position_turn(position);
    if (line->value == VALUE_UNKNOWN)
        return NULL;
    return seat_name(line->value == VALUE_WIN ? mover : seat_other(mover));
}

static void print_shard_text(const Position *position, const SolverShard *shard, SolverStats stats,
                             Output output) {
    if (!shard->is_listed) {
        fprintf(output.stream, "Shard %d of %d was still choosing its lines.\n", shard->number,
                shard->count);
        print_stats(stats, false, output);
        return;
    }
    if (shard->lines_in_all == 0) {
        fputs("No shard has a line left to solve.\n", output.stream);
        return;
    }
    fprintf(output.stream, "Shard %d of %d has %d of the %d lines that were left to solve.\n",
            shard->number, shard->count, shard->lines.count, shard->lines_in_all);
    if (shard->lines.count == 0)
        return;
    Table table = {.output = output};
    table_columns(&table, "Line|Winner|>Nodes");
    FOR_EACH (const SolvedLine, line, &shard->lines) {
        const char *winner = winner_after(position, line);
        Text moves = {0};
        for (int i = 0; i < line->plies; i++)
            text_format(&moves, "%s%s", i ? " " : "", square_name(line->moves[i]).text);
        table_cell(&table, "%s", text_string(&moves));
        table_cell(&table, "%s", winner ? winner : "unknown");
        table_cell(&table, "%lld", (long long)line->nodes);
        text_free(&moves);
    }
    table_print(&table);
    print_stats(stats, shard_is_solved(shard), output);
}

static void print_shard_json(const Position *position, const SolverShard *shard, SolverStats stats,
                             Output output) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "shard", shard->number);
    cJSON_AddNumberToObject(object, "shards", shard->count);
    cJSON_AddNumberToObject(object, "lines_in_all", shard->lines_in_all);
    cJSON_AddBoolToObject(object, "complete", shard_is_solved(shard));
    cJSON *lines = cJSON_AddArrayToObject(object, "lines");
    FOR_EACH (const SolvedLine, line, &shard->lines) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddItemToObject(item, "moves", squares_json(line->moves, line->plies));
        json_add_string(item, "winner", winner_after(position, line));
        cJSON_AddNumberToObject(item, "nodes", (double)line->nodes);
        cJSON_AddItemToArray(lines, item);
    }
    cJSON_AddNumberToObject(object, "nodes", (double)stats.nodes);
    json_add_real(object, "seconds", true, stats.seconds, 3);
    json_print(object, output);
}

void solver_shard_report(const Position *position, const SolverShard *shard, SolverStats stats,
                         Output output) {
    if (output.format == OUTPUT_JSON)
        print_shard_json(position, shard, stats, output);
    else
        print_shard_text(position, shard, stats, output);
}
