/*
 * The tree is drawn line by line. Column 0 holds the entrants and column r the winners of round r,
 * and each label stands halfway between the two that it came from. A bracket that is too wide is
 * listed as a table.
 */
#include "reports/bracket.h"

#include "base/unicode.h"
#include "reports/table.h"

enum { MOST_ROUNDS_DRAWN = 6 };

static const char *name_of(const Tournament *tournament, int player, const char *otherwise) {
    return player == NOBODY ? otherwise : tournament->entrants.items[player].name;
}

/* "alice 9-7", with the winner's score first. Caller frees. */
static char *result_of(const Tournament *tournament, const Tie *tie) {
    int side = tie->winner != NOBODY && tie->winner == tie->players[1];
    if (tie->state == TIE_WAITING || tie->state == TIE_BY_BYE)
        return string_copy(name_of(tournament, tie->winner, "?"));
    if (tie->state == TIE_BY_DISQUALIFICATION)
        return string_format("%s by disqualification", name_of(tournament, tie->winner, "nobody"));
    return string_format("%s %d-%d%s", name_of(tournament, tie->winner, "?"), tie->wins[side],
                         tie->wins[!side], tie->state == TIE_BY_SEED ? " by seed" : "");
}

/* Column 0 has the entrants, and column r the winners of round r. */
static Strings label_column(const Tournament *tournament, const Bracket *bracket, int column) {
    Strings labels = {0};
    for (int i = 0; i < 1 << (bracket->rounds - column); i++) {
        int player = column == 0 ? bracket_tie(bracket, 1, i / 2)->players[i % 2] : NOBODY;
        LIST_PUSH(&labels, column > 0 ? result_of(tournament, bracket_tie(bracket, column, i))
                           : player == NOBODY ? string_copy("   (bye)")
                                              : string_format("%2d %s", player + 1,
                                                              name_of(tournament, player, "")));
    }
    return labels;
}

/* A column's labels stand 2 * span lines apart, and each two are joined halfway between. */
static void add_cell(Text *line, const Strings *labels, int width, int span, int row) {
    int phase = (row + 1) % (4 * span);
    int place = row / (2 * span);
    const char *label =
        phase % (2 * span) == span && place < labels->count ? labels->items[place] : NULL;
    if (labels->count == 1) {
        text_add(line, label ? label : "");
    } else if (label) {
        text_format(line, "%s ", label);
        text_repeat(line, "─", width - unicode_width(label) + 1);
        text_add(line, phase == span ? "┐ " : "┘ ");
    } else {
        text_repeat(line, " ", width + 2);
        text_add(line, phase == 2 * span ? "├ " : phase > span && phase < 3 * span ? "│ " : "  ");
    }
}

static bool print_tree_if_it_fits(const Tournament *tournament, const Bracket *bracket,
                                  Output output) {
    Strings columns[MOST_ROUNDS_DRAWN + 1];
    int widths[MOST_ROUNDS_DRAWN + 1] = {0}, total = 4 * bracket->rounds;
    for (int column = 0; column <= bracket->rounds; column++) {
        columns[column] = label_column(tournament, bracket, column);
        FOR_EACH (char *, label, &columns[column])
            widths[column] = GREATER(widths[column], unicode_width(*label));
        total += widths[column];
    }
    bool fits = total <= output.width;
    for (int row = 0; fits && row < (2 << bracket->rounds) - 1; row++) {
        Text line = {0};
        for (int column = 0; column <= bracket->rounds; column++)
            add_cell(&line, &columns[column], widths[column], 1 << column, row);
        while (line.length > 0 && line.bytes[line.length - 1] == ' ')
            line.length--;
        output_print(output, "%.*s\n", (int)line.length, text_string(&line));
        text_free(&line);
    }
    for (int column = 0; column <= bracket->rounds; column++)
        strings_free(&columns[column]);
    return fits;
}

static void print_list(const Tournament *tournament, const Bracket *bracket, Output output) {
    Table table = {.output = output};
    table_columns(&table, ">Round|Bot|Opponent|Winner");
    FOR_EACH (const Tie, tie, &bracket->ties) {
        if (tie == bracket_third_place(bracket))
            continue;
        char *result = result_of(tournament, tie);
        table_cell(&table, "%d", tie->round);
        table_cell(&table, "%s", name_of(tournament, tie->players[0], "?"));
        table_cell(&table, "%s",
                   name_of(tournament, tie->players[1], tie->state == TIE_BY_BYE ? "(bye)" : "?"));
        table_cell(&table, "%s", result);
        free(result);
    }
    table_print(&table);
}

void bracket_print(const Tournament *tournament, const Bracket *bracket, Output output) {
    if (bracket->rounds > MOST_ROUNDS_DRAWN || !print_tree_if_it_fits(tournament, bracket, output))
        print_list(tournament, bracket, output);
    const Tie *tie = bracket_third_place(bracket);
    if (!tie)
        return;
    char *result = result_of(tournament, tie);
    output_print(output, "\nThird place, between %s and %s: %s\n",
                 name_of(tournament, tie->players[0], "?"),
                 name_of(tournament, tie->players[1], "?"), result);
    free(result);
}

void bracket_add_json(cJSON *standings, const Tournament *tournament, const Bracket *bracket) {
    static const char *const DECIDED_BY[] = {[TIE_BY_BYE] = "bye",
                                             [TIE_BY_SCORE] = "score",
                                             [TIE_BY_SEED] = "seed",
                                             [TIE_BY_DISQUALIFICATION] = "disqualification"};
    cJSON *ties = cJSON_AddArrayToObject(standings, "bracket");
    FOR_EACH (const Tie, tie, &bracket->ties) {
        cJSON *object = tie == bracket_third_place(bracket)
                            ? cJSON_AddObjectToObject(standings, "third_place")
                            : json_append_object(ties);
        cJSON_AddNumberToObject(object, "round", tie->round);
        json_add_string(object, "bot", name_of(tournament, tie->players[0], NULL));
        json_add_string(object, "opponent", name_of(tournament, tie->players[1], NULL));
        cJSON_AddNumberToObject(object, "wins", tie->wins[0]);
        cJSON_AddNumberToObject(object, "losses", tie->wins[1]);
        cJSON_AddNumberToObject(object, "extra_pairs", GREATER(tie->matches - 1, 0));
        json_add_string(object, "winner", name_of(tournament, tie->winner, NULL));
        json_add_string(object, "decided_by", DECIDED_BY[tie->state]);
        json_add_real(object, "bot_seed", tie->players[0] != NOBODY, tie->players[0] + 1, 0);
        json_add_real(object, "opponent_seed", tie->players[1] != NOBODY, tie->players[1] + 1, 0);
    }
}
