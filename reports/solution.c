/*
 * The solver may be stopped at any time, so every report here separates what is proven from what is
 * still unknown. The first half reports on one position, and the second on where a game was lost.
 */
#include "reports/solution.h"

#include "reports/board.h"

static const char *const VALUE_NAMES[] = {
    [VALUE_UNKNOWN] = "unknown", [VALUE_WIN] = "win", [VALUE_LOSS] = "loss"};

static void add_moves(const Moves *moves, Text *text) {
    for (int i = 0; i < moves->count; i++)
        text_format(text, "%s%s", i ? " " : "", square_name(moves->to[i]).text);
    if (moves->count == 0)
        text_add(text, "none");
}

static void add_stats(SolverStats stats, Text *text) {
    text_format(text, "%s, ", output_duration(stats.seconds).text);
    if (stats.nodes >= 1000000)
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
    add_stats(stats, text);
    text_add(text, "; ");
    add_verdicts(solution, text);
}

/* How much was searched, and why the search stopped if it is not `finished`. */
static void print_stats(SolverStats stats, bool finished, Output output) {
    Text text = {0};
    add_stats(stats, &text);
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

/* The board after `plies`, with a verdict on each move. `played`, if any, is marked as the error.
 */
static void print_board(const GameRecord *game, int plies, const Solution *solution,
                        const Square *played, Output output) {
    BoardNote notes[DIRECTIONS + 1];
    int count = add_notes(&solution->winning, "win", notes, 0);
    count = add_notes(&solution->unproven, "?", notes, count);
    if (played)
        notes[count++] = (BoardNote){*played, "bad"};
    board_print(game, plies, notes, count, output);
    fputc('\n', output.stream);
}

static void print_text(const GameRecord *game, const Solution *solution, SolverStats stats,
                       Output output) {
    Position position = record_position(game, game->plies);
    Seat turn = position_turn(&position);
    print_board(game, game->plies, solution, NULL, output);
    fprintf(output.stream, "The %s player, %c on %s, is to move at ply %d.\nValue: %s\n",
            seat_name(turn), "XO"[turn], square_name(position_mover(&position)).text,
            game->plies + 1, VALUE_NAMES[solution_value(solution)]);
    Text moves = {0};
    if (solution_is_complete(solution)) {
        add_moves(&solution->winning, &moves);
    } else {
        text_add(&moves, "unknown\nSo far: ");
        add_verdicts(solution, &moves);
    }
    fprintf(output.stream, "Winning moves: %s\n", text_string(&moves));
    print_stats(stats, solution_is_complete(solution), output);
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

/* "winning" is null until every move is proven, so that a partial list is not taken as complete. */
static void add_solution_json(const Solution *solution, cJSON *object) {
    cJSON_AddItemToObject(object, "winning",
                          solution_is_complete(solution) ? moves_json(&solution->winning)
                                                         : cJSON_CreateNull());
    cJSON_AddItemToObject(object, "proven_winning", moves_json(&solution->winning));
    cJSON_AddItemToObject(object, "proven_losing", moves_json(&solution->losing));
    cJSON_AddItemToObject(object, "unproven", moves_json(&solution->unproven));
}

static void add_stats_json(SolverStats stats, cJSON *object) {
    cJSON_AddNumberToObject(object, "nodes", (double)stats.nodes);
    json_add_real(object, "seconds", true, stats.seconds, 3);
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
    add_solution_json(solution, object);
    add_stats_json(stats, object);
    json_print(object, output);
}

void solution_report(const GameRecord *game, const Solution *solution, SolverStats stats,
                     Output output) {
    if (output.format == OUTPUT_JSON)
        print_json(game, solution, stats, output);
    else
        print_text(game, solution, stats, output);
}

/* The move that turned a win into a loss. NULL if there was none, or if it was a fault. */
static const Square *blunder_of(const Postmortem *postmortem, const GameRecord *record) {
    int ply = postmortem->thrown_at;
    return ply >= 1 && ply <= record->plies ? &record->moves[ply - 1] : NULL;
}

static void add_blunder(const Postmortem *postmortem, const GameRecord *record, const char *loser,
                        Text *text) {
    const Square *played = blunder_of(postmortem, record);
    const Solution *solution = &postmortem->solution;
    text_format(text, "%s threw the game away at ply %d, with ", loser, postmortem->thrown_at);
    if (played)
        text_add(text, square_name(*played).text);
    else
        text_format(text, "its fault (%s)", reason_name(record->reason));
    text_add(text, ". It would have won with ");
    for (int i = 0; i < solution->winning.count; i++)
        text_format(text, "%s%s", i ? " or " : "", square_name(solution->winning.to[i]).text);
    if (!solution_is_complete(solution)) {
        text_add(text, "; unproven: ");
        add_moves(&solution->unproven, text);
    }
    text_add(text, ".");
}

static void add_conclusion(const Postmortem *postmortem, const GameRecord *record,
                           const char *loser, Text *text) {
    if (postmortem->thrown_at)
        add_blunder(postmortem, record, loser, text);
    else if (!postmortem->unknown_at)
        text_format(text, "%s never had a winning move: it was lost from its first turn.", loser);
    else if (postmortem->lost_from)
        text_format(text,
                    "%s is proven lost from ply %d on. Whether it could have won at ply %d or "
                    "earlier is unknown.",
                    loser, postmortem->lost_from, postmortem->unknown_at);
    else
        text_format(text, "Whether %s could have won, at ply %d or earlier, is unknown.", loser,
                    postmortem->unknown_at);
    if (reason_is_fault(record->reason) && postmortem->lost_from)
        text_add(text, " The game was already lost when the fault came.");
}

void analysis_print(const Analysis *analysis, const GameRecord *record, const char *loser,
                    Output output) {
    const Postmortem *postmortem = &analysis->postmortem;
    if (record->plies == 0) {
        fputs("\nNo move was played, so there is nothing to analyse.\n", output.stream);
        return;
    }
    fputc('\n', output.stream);
    if (postmortem->thrown_at) {
        fprintf(output.stream, "Before ply %d:\n\n", postmortem->thrown_at);
        print_board(record, postmortem->thrown_at - 1, &postmortem->solution,
                    blunder_of(postmortem, record), output);
    }
    Text text = {0};
    add_conclusion(postmortem, record, loser, &text);
    output_paragraph(output, "%s", text_string(&text));
    print_stats(analysis->effort, solution_is_complete(&postmortem->solution), output);
    text_free(&text);
}

static const char *verdict_of(const Postmortem *postmortem, const GameRecord *record) {
    if (record->plies == 0)
        return "no_moves";
    if (postmortem->thrown_at)
        return blunder_of(postmortem, record) ? "blunder" : "fault";
    return postmortem->unknown_at ? "unknown" : "always_lost";
}

static void add_ply(cJSON *object, const char *key, int ply) {
    json_add_real(object, key, ply != 0, ply, 0);
}

static cJSON *blunder_json(const Postmortem *postmortem, const GameRecord *record) {
    if (!postmortem->thrown_at)
        return cJSON_CreateNull();
    const Square *played = blunder_of(postmortem, record);
    cJSON *object = cJSON_CreateObject();
    add_ply(object, "ply", postmortem->thrown_at);
    json_add_string(object, "played", played ? square_name(*played).text : NULL);
    add_solution_json(&postmortem->solution, object);
    return object;
}

cJSON *analysis_json(const Analysis *analysis, const GameRecord *record) {
    const Postmortem *postmortem = &analysis->postmortem;
    cJSON *object = cJSON_CreateObject();
    json_add_string(object, "verdict", verdict_of(postmortem, record));
    cJSON_AddBoolToObject(object, "complete", solution_is_complete(&postmortem->solution));
    cJSON_AddItemToObject(object, "thrown", blunder_json(postmortem, record));
    add_ply(object, "lost_from_ply", postmortem->lost_from);
    add_ply(object, "unknown_at_ply", postmortem->unknown_at);
    add_stats_json(analysis->effort, object);
    return object;
}
