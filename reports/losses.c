#include "reports/losses.h"

#include "referee/formats/label.h"
#include "referee/rules/lines.h"
#include "reports/table.h"

#include <inttypes.h>

void losses_free(LostGames *losses) {
    FOR_EACH (LostGame, loss, losses) {
        record_free(&loss->record);
        free(loss->loser);
        free(loss->winner);
    }
    free(losses->items);
}

static const char *version_of_loser(const LostGame *loss) {
    return loss->record.versions[seat_other(loss->record.winner)];
}

/* Returns whether the position is new. Other moves may have led to it, and from either seat. */
static bool add_position(Names *positions, const Position *position) {
    Text key = {0};
    text_format(&key, "%d %d %d", position->size, position_mover(position),
                position_waiter(position));
    for (size_t i = 0; i < COUNT_OF(position->open.words); i++)
        text_format(&key, " %" PRIx64, position->open.words[i]);
    int known = positions->list.count;
    bool is_new = names_add(positions, text_string(&key)) == known;
    text_free(&key);
    return is_new;
}

/* The loser's chance with the best move, and with the one that is blamed. */
static ChanceText chance_before(const Analysis *analysis) {
    return score_chance_text(analysis->scores[analysis->ply - 1]);
}

static ChanceText chance_after(const Analysis *analysis) {
    return score_chance_text(analysis->scores[analysis->ply - 1] - analysis->cost);
}

/* Only a full proof can say that no other move will do. Short of that, a test names the bad ones.
 */
static void write_test(const LostGame *loss, Text *text) {
    const Analysis *analysis = &loss->analysis;
    const GameRecord *record = &loss->record;
    bool is_proven = finding_is_proven(analysis->finding);
    char *loser = name_with_version(loss->loser, version_of_loser(loss));
    Text comment = {0};
    text_format(&comment, "game %lld, ply %d, %s: %s played %s; ", (long long)record->id,
                analysis->ply, is_proven ? "proven" : "estimated", loser,
                square_name(*analysis_played(analysis, record)).text);
    moves_write(&analysis->better, " or ", &comment);
    if (is_proven)
        text_add(&comment, " wins");
    else
        text_format(&comment, " has %s to win, not %s", chance_before(analysis).text,
                    chance_after(analysis).text);
    PositionLine line = {line_of(record->opening, record->moves, analysis->ply - 1),
                         .comment = text_string(&comment)};
    Solution solution = analysis_solution(analysis, record);
    if (solution_is_complete(&solution))
        line.best = analysis->better;
    else
        line.avoid = analysis->bad;
    position_line_write(&line, text);
    text_free(&comment);
    free(loser);
}

static bool note_position(void *positions, const PositionLine *line, Error *error) {
    (void)error;
    Position position = line_position(&line->line);
    add_position(positions, &position);
    return true;
}

bool losses_extend_suite(LostGames *losses, Text *text, Error *error) {
    Names positions = {0};
    if (!position_lines_read(text_string(text), note_position, &positions, error)) {
        names_free(&positions);
        return false;
    }
    if (text->length > 0 && text->bytes[text->length - 1] != '\n')
        text_add(text, "\n");
    FOR_EACH (LostGame, loss, losses) {
        if (!analysis_makes_a_test(&loss->analysis))
            continue;
        Position position = record_position(&loss->record, loss->analysis.ply - 1);
        loss->is_in_suite = add_position(&positions, &position);
        if (loss->is_in_suite)
            write_test(loss, text);
    }
    names_free(&positions);
    return true;
}

static const char *finding_in_words(const Analysis *analysis) {
    static const char *const WORDS[FINDING_COUNT] = {
        [FINDING_UNKNOWN] = "no move stands out",
        [FINDING_NO_MOVES] = "no move was played",
        [FINDING_ALWAYS_LOST] = "proven: lost from the start",
        [FINDING_BLUNDER] = "proven: threw away a win",
        [FINDING_FAULT] = "proven: faulted while winning",
        [FINDING_LIKELY_BLUNDER] = "estimated",
        [FINDING_LIKELY_FAULT] = "estimated: lost by the fault",
    };
    return analysis_was_hopeless(analysis) ? "estimated: far behind already"
                                           : WORDS[analysis->finding];
}

static void add_row(const LostGame *loss, Table *table) {
    const Analysis *analysis = &loss->analysis;
    const Square *played = analysis_played(analysis, &loss->record);
    table_cell(table, "%lld", (long long)loss->record.id);
    table_cell(table, "%s", label_of(loss->loser, version_of_loser(loss), true).text);
    table_cell(table, analysis->ply ? "%d" : "-", analysis->ply);
    table_cell(table, "%s", played ? square_name(*played).text : "-");
    table_cell(table, "%s", analysis->ply ? square_name(analysis->better.to[0]).text : "-");
    if (analysis->cost)
        table_cell(table, "%s to %s", chance_before(analysis).text, chance_after(analysis).text);
    else
        table_cell(table, "-");
    table_cell(table, "%s", finding_in_words(analysis));
}

typedef struct {
    int proven, estimated, stored, tests;
} Totals;

static Totals totals_of(const LostGames *losses) {
    Totals totals = {0};
    FOR_EACH (const LostGame, loss, losses) {
        totals.proven += loss->analysis.finding == FINDING_BLUNDER;
        totals.estimated += loss->analysis.finding == FINDING_LIKELY_BLUNDER;
        totals.stored += loss->was_stored;
        totals.tests += loss->is_in_suite;
    }
    return totals;
}

static void print_list(const LostGames *losses, Totals totals, Output output) {
    Table table = {.output = output};
    table_columns(&table, ">Game|Loser|>Ply|Played|Better|Chance fell|Finding");
    FOR_EACH (const LostGame, loss, losses)
        add_row(loss, &table);
    table_print(&table);
    output_print(output, "\nA move is named in %d of %d losses: %d by proof, %d by estimate.\n",
                 totals.proven + totals.estimated, losses->count, totals.proven, totals.estimated);
    if (totals.stored)
        output_print(output, "%d had been analysed before.\n", totals.stored);
}

static void print_text(const LostGames *losses, const char *suite, Output output) {
    Totals totals = totals_of(losses);
    const LostGame *first = losses->items;
    if (losses->count == 1) {
        output_print(output, "Game %lld: %s lost to %s\n", (long long)first->record.id,
                     first->loser, first->winner);
        analysis_print(&first->analysis, &first->record, first->loser, output);
    } else if (losses->count > 1) {
        print_list(losses, totals, output);
    }
    int left_out = totals.proven + totals.estimated - totals.tests;
    if (suite)
        output_print(output, "Added %d position%s to %s.\n", totals.tests, plural(totals.tests),
                     suite);
    if (suite && left_out)
        output_print(
            output,
            "Left out %d that it has already, or whose move cost too little for a fair test.\n",
            left_out);
}

static void print_json(const LostGames *losses, const char *suite, Output output) {
    cJSON *object = cJSON_CreateObject(), *games = cJSON_AddArrayToObject(object, "games");
    FOR_EACH (const LostGame, loss, losses) {
        cJSON *game = json_append_object(games);
        cJSON_AddNumberToObject(game, "id", (double)loss->record.id);
        json_add_string(game, "loser", loss->loser);
        json_add_string(game, "loser_version", version_of_loser(loss));
        json_add_string(game, "winner", loss->winner);
        cJSON_AddBoolToObject(game, "analysed_before", loss->was_stored);
        cJSON_AddBoolToObject(game, "in_suite", loss->is_in_suite);
        cJSON_AddItemToObject(game, "analysis", analysis_json(&loss->analysis, &loss->record));
    }
    Totals totals = totals_of(losses);
    cJSON_AddNumberToObject(object, "proven", totals.proven);
    cJSON_AddNumberToObject(object, "estimated", totals.estimated);
    json_add_string(object, "suite", suite);
    cJSON_AddNumberToObject(object, "positions", totals.tests);
    json_print(object, output);
}

void losses_report(const LostGames *losses, const char *suite, Output output) {
    (output.format == OUTPUT_JSON ? print_json : print_text)(losses, suite, output);
}
