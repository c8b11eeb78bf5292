/* Every sentence and every key here says whether it rests on a proof or on an estimate. */
#include "reports/analysis.h"

#include "reports/board.h"

static bool is_complete(const Analysis *analysis, const GameRecord *record) {
    if (!analysis->ply)
        return analysis->finding != FINDING_UNKNOWN;
    Solution solution = analysis_solution(analysis, record);
    return finding_is_proven(analysis->finding) && solution_is_complete(&solution);
}

static void print_board(const Analysis *analysis, const GameRecord *record, Output output) {
    bool is_proven = finding_is_proven(analysis->finding);
    const Square *played = analysis_played(analysis, record);
    Moves unproven = analysis_solution(analysis, record).unproven;
    BoardNote notes[DIRECTIONS];
    int count = 0;
    for (int i = 0; i < analysis->better.count; i++)
        notes[count++] = (BoardNote){analysis->better.to[i], is_proven ? "win" : "try"};
    for (int i = 0; i < unproven.count && is_proven; i++)
        notes[count++] = (BoardNote){unproven.to[i], "?"};
    if (played)
        notes[count++] = (BoardNote){*played, "bad"};
    fprintf(output.stream, "Before ply %d:\n\n", analysis->ply);
    board_print(record, analysis->ply - 1, notes, count, output);
    fputc('\n', output.stream);
}

static void add_deed(const Analysis *analysis, const GameRecord *record, Text *text) {
    const Square *played = analysis_played(analysis, record);
    text_format(text, " at ply %d, with ", analysis->ply);
    if (played)
        text_format(text, "%s.", square_name(*played).text);
    else
        text_format(text, "its fault (%s).", reason_name(record->reason));
}

static void add_proven_blame(const Analysis *analysis, const GameRecord *record, const char *loser,
                             Text *text) {
    text_format(text, "%s threw the game away", loser);
    add_deed(analysis, record, text);
    text_add(text, " It would have won with ");
    moves_write(&analysis->better, " or ", text);
    Moves unproven = analysis_solution(analysis, record).unproven;
    if (unproven.count > 0)
        text_add(text, "; unproven: ");
    moves_write(&unproven, " ", text);
    text_add(text, ".");
}

static void add_likely_blame(const Analysis *analysis, const GameRecord *record, const char *loser,
                             Text *text) {
    int score = analysis->scores[analysis->ply - 1];
    text_add(text, "By the engine's estimate, which is no proof, ");
    if (analysis_was_hopeless(analysis))
        text_format(text, "%s was already far behind when it made its worst move", loser);
    else
        text_format(text, "%s went wrong", loser);
    add_deed(analysis, record, text);
    text_add(text, " It should have played ");
    moves_write(&analysis->better, " or ", text);
    ChanceText best = score_chance_text(score), left = score_chance_text(score - analysis->cost);
    text_format(text, ", for a chance of winning of %s", best.text);
    if (!string_equals(best.text, left.text))
        text_format(text, " rather than %s", left.text);
    text_add(text, ". ");
}

static void add_limit_of_proofs(const Analysis *analysis, const char *loser, Text *text) {
    if (analysis->lost_from)
        text_format(text,
                    "%s is proven lost from ply %d on. Whether it could have won at ply %d or "
                    "earlier is unknown.",
                    loser, analysis->lost_from, analysis->unknown_at);
    else
        text_format(text, "Whether %s could have won, at ply %d or earlier, is unknown.", loser,
                    analysis->unknown_at);
}

static void print_conclusion(const Analysis *analysis, const GameRecord *record, const char *loser,
                             Output output) {
    Text text = {0};
    if (analysis->finding == FINDING_ALWAYS_LOST) {
        text_format(&text, "%s never had a winning move: it was lost from its first turn.", loser);
    } else if (finding_is_proven(analysis->finding)) {
        add_proven_blame(analysis, record, loser, &text);
    } else {
        if (analysis->ply)
            add_likely_blame(analysis, record, loser, &text);
        add_limit_of_proofs(analysis, loser, &text);
    }
    if (reason_is_fault(record->reason) && analysis->lost_from)
        text_add(&text, " The game was already lost when the fault came.");
    output_paragraph(output, "%s", text_string(&text));
    text_free(&text);
}

void analysis_print(const Analysis *analysis, const GameRecord *record, const char *loser,
                    Output output) {
    if (analysis->finding == FINDING_NO_MOVES) {
        fputs("\nNo move was played, so there is nothing to analyse.\n", output.stream);
        return;
    }
    fputc('\n', output.stream);
    if (analysis->ply)
        print_board(analysis, record, output);
    print_conclusion(analysis, record, loser, output);
    Text work = {0};
    solver_stats_write((SolverStats){(uint64_t)analysis->nodes, analysis->seconds}, &work);
    if (analysis->was_interrupted)
        fprintf(output.stream, "Interrupted after %s.\n", text_string(&work));
    else if (is_complete(analysis, record))
        fprintf(output.stream, "Proven in %s.\n", text_string(&work));
    else
        fprintf(output.stream, "Analysed in %s.%s\n", text_string(&work),
                output_hint(output, HINT_SOLVE_LONGER));
    text_free(&work);
}

static void add_unless_zero(cJSON *object, const char *key, int number) {
    json_add_real(object, key, number != 0, number, 0);
}

static cJSON *blame_json(const Analysis *analysis, const GameRecord *record) {
    if (!analysis->ply)
        return cJSON_CreateNull();
    const Square *played = analysis_played(analysis, record);
    Solution solution = analysis_solution(analysis, record);
    cJSON *object = cJSON_CreateObject();
    cJSON_AddNumberToObject(object, "ply", analysis->ply);
    json_add_string(object, "played", played ? square_name(*played).text : NULL);
    cJSON_AddItemToObject(object, "better", move_list_json(&analysis->better));
    cJSON_AddItemToObject(object, "bad", move_list_json(&analysis->bad));
    add_unless_zero(object, "cost", analysis->cost);
    cJSON_AddBoolToObject(object, "hopeless", analysis_was_hopeless(analysis));
    solution_add_json(&solution, object);
    return object;
}

static cJSON *scores_json(const Analysis *analysis, const GameRecord *record, bool as_chances) {
    cJSON *array = cJSON_CreateArray();
    for (int i = 0; i <= record->plies; i++) {
        int score = analysis->scores[i];
        cJSON_AddItemToArray(array,
                             score == NO_SCORE
                                 ? cJSON_CreateNull()
                                 : cJSON_CreateNumber(as_chances ? score_chance(score) : score));
    }
    return array;
}

cJSON *analysis_json(const Analysis *analysis, const GameRecord *record) {
    cJSON *object = cJSON_CreateObject();
    json_add_string(object, "verdict", finding_name(analysis->finding));
    cJSON_AddBoolToObject(object, "proven", finding_is_proven(analysis->finding));
    cJSON_AddBoolToObject(object, "complete", is_complete(analysis, record));
    cJSON_AddItemToObject(object, "thrown", blame_json(analysis, record));
    add_unless_zero(object, "lost_from_ply", analysis->lost_from);
    add_unless_zero(object, "unknown_at_ply", analysis->unknown_at);
    cJSON_AddItemToObject(object, "scores", scores_json(analysis, record, false));
    cJSON_AddItemToObject(object, "chances",
                          analysis->has_bare_scores ? cJSON_CreateNull()
                                                    : scores_json(analysis, record, true));
    cJSON_AddNumberToObject(object, "nodes", (double)analysis->nodes);
    json_add_real(object, "seconds", true, analysis->seconds, 3);
    return object;
}
