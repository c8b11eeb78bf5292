/*
 * The text form is a ranking, then a bracket or a crosstable if it fits, then notes on the ratings.
 * Warnings about the fit are part of every form.
 */
#include "reports/standings.h"

#include "referee/formats/schedule.h"
#include "reports/bracket.h"
#include "reports/table.h"

#include <math.h>

enum { MOST_IN_CROSSTABLE = 100, MOST_NAMED = 3 };

Label standings_label(const Leaderboard *leaderboard, const Standing *row) {
    const Entrants *entrants = &leaderboard->tournament.entrants;
    const char *lineage =
        row->number < entrants->count ? entrants->items[row->number].lineage : NULL;
    bool is_ambiguous = false;
    FOR_EACH (const Standing, other, &leaderboard->standings.rows)
        is_ambiguous |= versions_look_alike(row->version, other->version);
    return label_of(lineage ? lineage : row->name, row->version, !is_ambiguous);
}

static Label label_in(OutputFormat format, const Leaderboard *leaderboard, const Standing *row) {
    return format == OUTPUT_TEXT ? standings_label(leaderboard, row)
                                 : label_of(row->name, row->version, false);
}

static void add_group(const Leaderboard *leaderboard, int group, OutputFormat format, Text *text) {
    int members = 0;
    text_format(text, " Group %d is ", group);
    FOR_EACH (const Standing, row, &leaderboard->standings.rows)
        if (row->group == group && members++ < MOST_NAMED)
            text_format(text, "%s%s", members > 1 ? ", " : "",
                        label_in(format, leaderboard, row).text);
    if (members > MOST_NAMED)
        text_format(text, " and %d more", members - MOST_NAMED);
    text_add(text, ".");
}

static char *explain_groups(const Leaderboard *leaderboard, OutputFormat format) {
    int groups = leaderboard->standings.groups;
    Text text = {0};
    text_format(&text,
                "the bots fall into %d groups that have never met, so ratings can be compared only "
                "within a group.",
                groups);
    for (int group = 1; group <= LESSER(groups, MOST_NAMED); group++)
        add_group(leaderboard, group, format, &text);
    text_add(&text, " To link them, play one bot of each group against the same opponent.");
    return text_take(&text);
}

/* Warns that the fit is not finite, and names the usual cause: a bot that never won or never lost.
 */
static char *explain_disconnection(const Leaderboard *leaderboard, OutputFormat format) {
    const Standings *standings = &leaderboard->standings;
    double *won = NEW_ARRAY(double, standings->rows.count),
           *lost = NEW_ARRAY(double, standings->rows.count);
    FOR_EACH (const Meeting, meeting, &standings->meetings) {
        won[meeting->first] += meeting->first_weight;
        lost[meeting->second] += meeting->first_weight;
        won[meeting->second] += meeting->weight - meeting->first_weight;
        lost[meeting->first] += meeting->weight - meeting->first_weight;
    }
    Text text = {0};
    int named = 0;
    FOR_EACH (const Standing, row, &standings->rows) {
        bool is_one_sided = row->rating.rated && (won[row->number] == 0 || lost[row->number] == 0);
        if (!is_one_sided || named++ >= MOST_NAMED)
            continue;
        text_format(&text, "%s%s never %s", text.length ? ", " : "",
                    label_in(format, leaderboard, row).text,
                    won[row->number] == 0 ? "won" : "lost");
    }
    text_add(&text, named == 0 ? "some group of bots never beat, or never lost to, the rest"
                    : named > MOST_NAMED ? " and so on"
                                         : "");
    text_add(&text, ", so some rating gaps are only a rough guess. They come from the prior (an "
                    "assumed spread of ratings), not from the games.");
    free(won);
    free(lost);
    return text_take(&text);
}

static Strings warnings_of(const Leaderboard *leaderboard, OutputFormat format) {
    const Standings *standings = &leaderboard->standings;
    Strings warnings = {0};
    if (standings->disconnected)
        LIST_PUSH(&warnings, explain_disconnection(leaderboard, format));
    if (standings->seat_decides)
        LIST_PUSH(&warnings,
                  string_copy("one seat won every game, so the first-move advantage is only a "
                              "rough guess. It comes from the prior, not from the games."));
    if (standings->groups > 1)
        LIST_PUSH(&warnings, explain_groups(leaderboard, format));
    return warnings;
}

static bool has_points(const Standing *row, const Leaderboard *leaderboard) {
    return leaderboard->standings.ranking != RANK_AS_LEAGUE || row->rating.rated ||
           row->disqualified;
}

static void add_row_json(cJSON *ratings, const Standing *row, const Leaderboard *leaderboard) {
    cJSON *object = json_append_object(ratings);
    cJSON_AddNumberToObject(object, "rank", row->rank);
    json_add_string(object, "name", row->name);
    json_add_string(object, "version", row->version);
    bool is_league = leaderboard->standings.ranking == RANK_AS_LEAGUE;
    if (is_league)
        json_add_real(object, "points", has_points(row, leaderboard), row->points, 3);
    else
        json_add_exact(object, "points", true, row->points);
    cJSON_AddNumberToObject(object, "games", row->games);
    cJSON_AddNumberToObject(object, "wins", row->wins);
    cJSON_AddNumberToObject(object, "faults", row->faults);
    json_add_real(object, "elo", row->rating.rated, row->rating.elo, 3);
    json_add_real(object, "error", row->rating.rated, row->rating.error, 3);
    cJSON_AddNumberToObject(object, "rated_games", row->rated_games);
    json_add_string(object, "tiebreak", row->tiebreak);
    cJSON_AddBoolToObject(object, "withdrawn", row->withdrawn);
    cJSON_AddBoolToObject(object, "disqualified", row->disqualified);
    json_add_exact(object, "adjustment", true, row->adjustment);
    if (leaderboard->standings.ranking == RANK_AS_LADDER)
        cJSON_AddBoolToObject(object, "out", leaderboard_is_out(leaderboard, row));
    if (is_league)
        cJSON_AddNumberToObject(object, "missed", row->missed);
    cJSON_AddNumberToObject(object, "by_withdrawal", row->by_withdrawal);
}

cJSON *standings_json(const Leaderboard *leaderboard) {
    Strings warnings = warnings_of(leaderboard, OUTPUT_JSON);
    const Standings *standings = &leaderboard->standings;
    const Tournament *tournament = &leaderboard->tournament;
    cJSON *object = cJSON_CreateObject();
    if (tournament->name) {
        json_add_string(object, "tournament", tournament->name);
        json_add_string(object, "kind", tournament->kind);
        json_add_seed(object, tournament->seed);
        cJSON_AddBoolToObject(object, "finished", tournament->finished);
    }
    cJSON_AddNumberToObject(object, "games", standings->games);
    json_add_exact(object, "repeats", standings->ranking != RANK_AS_LEAGUE, standings->repeats);
    json_add_real(object, "first_move_elo", standings->first_move.rated, standings->first_move.elo,
                  3);
    json_add_real(object, "first_move_error", standings->first_move.rated,
                  standings->first_move.error, 3);
    cJSON *sentences = cJSON_AddArrayToObject(object, "warnings"),
          *ratings = cJSON_AddArrayToObject(object, "ratings");
    FOR_EACH (char *, warning, &warnings)
        cJSON_AddItemToArray(sentences, cJSON_CreateString(*warning));
    strings_free(&warnings);
    FOR_EACH (const Standing, row, &standings->rows)
        add_row_json(ratings, row, leaderboard);
    if (leaderboard->bracket.rounds)
        bracket_add_json(object, tournament, &leaderboard->bracket);
    return object;
}

/* The columns that are left out when they would be empty. */
typedef struct {
    bool groups, byes, adjustments, missed, faults, forfeits, tiebreaks, remarks;
} Extras;

static const char *remark_on(const Standing *row, const Leaderboard *leaderboard) {
    if (row->disqualified)
        return "disqualified";
    if (row->withdrawn)
        return "withdrawn";
    return leaderboard_is_out(leaderboard, row) ? "out" : "";
}

static double bye_points(const Standing *row) {
    return row->points - row->adjustment - row->wins;
}

static void add_ranking_row(Table *table, const Standing *row, const Leaderboard *leaderboard,
                            Extras extras) {
    int decimals = leaderboard->standings.ranking == RANK_AS_LADDER ? 2 : 0;
    table_cell(table, "%d", row->rank);
    table_cell(table, "%s", standings_label(leaderboard, row).text);
    if (extras.groups)
        table_cell(table, "%.0d", row->group); /* nothing for 0 */
    if (has_points(row, leaderboard))
        table_cell(table, "%.*f", decimals, decimals ? row->points : (double)lround(row->points));
    else
        table_cell(table, "%s", "");
    if (extras.byes)
        table_cell(table, "%.0f", bye_points(row));
    if (extras.adjustments && row->adjustment != 0)
        table_cell(table, "%+.*f", decimals, row->adjustment);
    else if (extras.adjustments)
        table_cell(table, "%s", "");
    if (extras.missed)
        table_cell(table, "%d", row->missed);
    table_cell(table, "%d", row->games);
    if (row->rating.rated) {
        table_cell(table, "%ld", lround(row->rating.elo));
        table_cell(table, "± %ld", lround(row->rating.error));
    } else {
        table_cell(table, "unrated");
        table_cell(table, "%s", "");
    }
    if (extras.faults)
        table_cell(table, "%d", row->faults - row->by_withdrawal);
    if (extras.forfeits)
        table_cell(table, "%d", row->by_withdrawal);
    if (extras.tiebreaks)
        table_cell(table, "%s", row->tiebreak ? row->tiebreak : "");
    if (extras.remarks)
        table_cell(table, "%s", remark_on(row, leaderboard));
}

static void print_ranking(const Leaderboard *leaderboard, Output output) {
    const Standings *standings = &leaderboard->standings;
    Extras extras = {.groups = standings->groups > 1, .faults = leaderboard->knows_faults};
    FOR_EACH (const Standing, row, &standings->rows) {
        extras.byes |= standings->ranking != RANK_AS_LADDER &&
                       standings->ranking != RANK_AS_LEAGUE && bye_points(row) > 0;
        extras.missed |= row->missed > 0;
        extras.forfeits |= row->by_withdrawal > 0;
        extras.adjustments |= row->adjustment != 0;
        extras.tiebreaks |= row->tiebreak != NULL;
        extras.remarks |= *remark_on(row, leaderboard) != '\0';
    }
    Table table = {.output = output};
    table_columns(&table, ">Rank|Bot");
    if (extras.groups)
        table_columns(&table, ">Group");
    table_columns(&table, standings->ranking == RANK_BY_ELO ? ">Wins" : ">Points");
    if (extras.byes)
        table_columns(&table, ">By bye");
    if (extras.adjustments)
        table_columns(&table, ">By ruling");
    if (extras.missed)
        table_columns(&table, ">Missed");
    table_columns(&table, ">Games|>Elo|>± 95%");
    if (extras.faults)
        table_columns(&table, ">Faults");
    if (extras.forfeits)
        table_columns(&table, ">Forfeits");
    if (extras.tiebreaks)
        table_columns(&table, "Tie-break");
    if (extras.remarks)
        table_columns(&table, "");
    FOR_EACH (const Standing, row, &standings->rows)
        add_ranking_row(&table, row, leaderboard, extras);
    table_print(&table);
}

static void add_score(Table *table, const Standings *standings, int a, int b) {
    int wins = standings_wins(standings, a, b), losses = standings_wins(standings, b, a);
    if (wins + losses > 0)
        table_cell(table, "%d-%d", wins, losses);
    else
        table_cell(table, "%s", a == b ? "x" : ".");
}

static void print_crosstable_if_it_fits(const Leaderboard *leaderboard, Output output) {
    const Standings *standings = &leaderboard->standings;
    const Standing *rows = standings->rows.items;
    int count = standings->rows.count;
    if (count > MOST_IN_CROSSTABLE || standings->games == 0)
        return;
    Table table = {.output = output};
    table_columns(&table, ">|Won-lost");
    for (int i = 0; i < count; i++) {
        char *heading = string_format(">%d", i + 1);
        table_columns(&table, heading);
        free(heading);
    }
    for (int i = 0; i < count; i++) {
        table_cell(&table, "%d", i + 1);
        table_cell(&table, "%s", standings_label(leaderboard, &rows[i]).text);
        for (int j = 0; j < count; j++)
            add_score(&table, standings, rows[i].number, rows[j].number);
    }
    if (table_width(&table) <= output.width) {
        fputc('\n', output.stream);
        table_print(&table);
    }
    table_free(&table);
}

static void print_title(const Leaderboard *leaderboard, Output output) {
    const Tournament *tournament = &leaderboard->tournament;
    int games = leaderboard->standings.games;
    if (tournament->name)
        output_print(output, "%s (%s, seed %llu): %d game%s%s\n\n", tournament->name,
                     tournament->kind, (unsigned long long)tournament->seed, games, plural(games),
                     tournament->shard      ? " in this shard"
                     : tournament->finished ? ""
                                            : " so far");
    else
        fprintf(output.stream, "%d game%s among %d bots\n\n", games, plural(games),
                leaderboard->standings.rows.count);
}

static void print_notes(const Leaderboard *leaderboard, Output output) {
    const Standings *standings = &leaderboard->standings;
    if (standings->first_move.rated)
        fprintf(output.stream, "\nFirst-move advantage: %+ld ± %ld Elo.\n",
                lround(standings->first_move.elo), lround(standings->first_move.error));
    if (standings->rows.count > 0 && standings->rows.items[standings->rows.count - 1].disqualified)
        output_paragraph(output, "The games of a disqualified bot are not counted for anyone.");
    bool has_forfeits = false;
    FOR_EACH (const Standing, row, &standings->rows)
        has_forfeits |= row->by_withdrawal > 0;
    if (has_forfeits)
        output_paragraph(
            output, "Forfeits are the games that a bot lost unplayed, because it had withdrawn.");
    if (standings->ranking == RANK_AS_LEAGUE)
        output_paragraph(output,
                         "Each row is a bot's latest version. Its points are its Elo less the "
                         "error bar, and less %d for each match that it has missed.",
                         LEAGUE_COST_OF_MISSING);
    if (standings->repeats > 0)
        output_paragraph(
            output,
            "%d of the %d games %s of an earlier game, move for move. Repeats score points but do "
            "not narrow the error bars%s.",
            standings->repeats, standings->games,
            standings->repeats == 1 ? "is a repeat" : "are repeats",
            output_hint(output, HINT_REPEATS));
}

void standings_report(const Leaderboard *leaderboard, Output output) {
    Strings warnings = warnings_of(leaderboard, output.format);
    if (output.format == OUTPUT_TEXT) {
        print_title(leaderboard, output);
        print_ranking(leaderboard, output);
        if (leaderboard->bracket.rounds) {
            fputc('\n', output.stream);
            bracket_print(&leaderboard->tournament, &leaderboard->bracket, output);
        } else {
            print_crosstable_if_it_fits(leaderboard, output);
        }
        print_notes(leaderboard, output);
    } else {
        data_print(standings_json(leaderboard), "ratings", output);
    }
    FOR_EACH (char *, warning, &warnings)
        output_paragraph(output.format == OUTPUT_TEXT ? output : output_warnings(output),
                         "Warning: %s", *warning);
    strings_free(&warnings);
}
