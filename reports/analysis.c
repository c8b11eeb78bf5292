#include "reports/analysis.h"

/* NULL unless the game was thrown by a legal move. */
static const Square *throwing_move(const Postmortem *postmortem, const GameRecord *record) {
    int ply = postmortem->thrown_at;
    return ply >= 1 && ply <= record->plies ? &record->moves[ply - 1] : NULL;
}

static void add_throw(const Postmortem *postmortem, const GameRecord *record, const char *loser,
                      Text *text) {
    const Square *played = throwing_move(postmortem, record);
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
        solution_add_moves(&solution->unproven, text);
    }
    text_add(text, ".");
}

static void add_finding(const Postmortem *postmortem, const GameRecord *record, const char *loser,
                        Text *text) {
    if (postmortem->thrown_at)
        add_throw(postmortem, record, loser, text);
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

static bool is_finished(const Postmortem *postmortem) {
    return solution_is_complete(&postmortem->solution);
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
        solution_print_board(record, postmortem->thrown_at - 1, &postmortem->solution,
                             throwing_move(postmortem, record), output);
    }
    Text text = {0};
    add_finding(postmortem, record, loser, &text);
    output_paragraph(output, "%s", text_string(&text));
    solution_print_effort(analysis->effort, is_finished(postmortem), output);
    text_free(&text);
}

static const char *verdict_of(const Postmortem *postmortem, const GameRecord *record) {
    if (record->plies == 0)
        return "no_moves";
    if (postmortem->thrown_at)
        return throwing_move(postmortem, record) ? "blunder" : "fault";
    return postmortem->unknown_at ? "unknown" : "always_lost";
}

static void add_ply(cJSON *object, const char *key, int ply) {
    json_add_real(object, key, ply != 0, ply, 0);
}

static cJSON *throw_json(const Postmortem *postmortem, const GameRecord *record) {
    if (!postmortem->thrown_at)
        return cJSON_CreateNull();
    const Square *played = throwing_move(postmortem, record);
    cJSON *object = cJSON_CreateObject();
    add_ply(object, "ply", postmortem->thrown_at);
    json_add_string(object, "played", played ? square_name(*played).text : NULL);
    solution_add_json(&postmortem->solution, object);
    return object;
}

cJSON *analysis_json(const Analysis *analysis, const GameRecord *record) {
    const Postmortem *postmortem = &analysis->postmortem;
    cJSON *object = cJSON_CreateObject();
    json_add_string(object, "verdict", verdict_of(postmortem, record));
    cJSON_AddBoolToObject(object, "complete", is_finished(postmortem));
    cJSON_AddItemToObject(object, "thrown", throw_json(postmortem, record));
    add_ply(object, "lost_from_ply", postmortem->lost_from);
    add_ply(object, "unknown_at_ply", postmortem->unknown_at);
    solution_add_effort_json(analysis->effort, object);
    return object;
}
