/*
 * Each row of the sheet is counted as it is read. Players are matched by their case-folded names,
 * and numbered in order of first appearance.
 */
#include "referee/stats/results.h"

#include "base/names.h"
#include "base/sheet.h"
#include "base/unicode.h"

#include <strings.h>

enum { FIRST, SECOND, WINNER, COLUMN_COUNT };

static const SheetColumn COLUMNS[COLUMN_COUNT] = {{"first"}, {"second"}, {"winner"}};

/* Case-folding a name is slow, so each spelling is folded once and remembered. */
typedef struct {
    Standings *standings;
    Names spellings;
    LIST(int) player_of_spelling;
    Names folded; /* numbered as the players are */
} Importer;

static bool find_player(Importer *importer, const char *name, int *player, Error *error) {
    int spelling = names_add(&importer->spellings, name);
    if (spelling == importer->player_of_spelling.count) {
        if (!name_check(name, error))
            return false;
        char *key = unicode_fold(name);
        int number = names_add(&importer->folded, key);
        free(key);
        if (number == MAX_RATED_PLAYERS)
            return REFUSE(error, "more than the limit of %d players", MAX_RATED_PLAYERS);
        if (number == importer->standings->rows.count)
            standings_add_player(importer->standings, name, NULL);
        LIST_PUSH(&importer->player_of_spelling, number);
    }
    *player = importer->player_of_spelling.items[spelling];
    return true;
}

static bool find_winner(const Importer *importer, const SheetRow *row, Tally *tally, Error *error) {
    const char *winner = row->cells[WINNER];
    bool first = string_equals(winner, row->cells[FIRST]),
         second = string_equals(winner, row->cells[SECOND]);
    if (!first && !second) {
        char *key = unicode_fold(winner);
        int player = names_find(&importer->folded, key);
        free(key);
        bool is_player = player == tally->first || player == tally->second;
        first = is_player ? player == tally->first : strcasecmp(winner, "first") == 0;
        second = is_player ? player == tally->second : strcasecmp(winner, "second") == 0;
    }
    tally->first_wins = tally->rated_first_wins = first;
    if (!first && !second)
        return REFUSE(error, "the winner \"%.100s\" is neither %s nor %s (there are no draws)",
                      winner, row->cells[FIRST], row->cells[SECOND]);
    return true;
}

static bool count_row(Importer *importer, const SheetRow *row, Error *error) {
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (!*row->cells[column])
            return REFUSE(error, "the cell \"%s\" is empty", COLUMNS[column][0]);
    Tally tally = {.games = 1, .rated = 1, .distinct = 1};
    if (!find_player(importer, row->cells[FIRST], &tally.first, error) ||
        !find_player(importer, row->cells[SECOND], &tally.second, error))
        return false;
    if (tally.first == tally.second)
        return REFUSE(error, "%s plays itself", row->cells[FIRST]);
    if (!find_winner(importer, row, &tally, error))
        return false;
    standings_count(importer->standings, tally);
    return true;
}

static bool visit_row(void *context, const SheetRow *row, Error *error) {
    if (count_row(context, row, error))
        return true;
    error_prefix(error, "line %d", row->line);
    return false;
}

bool results_parse(const char *text, Standings *standings, Error *error) {
    Importer importer = {.standings = standings};
    bool read =
        sheet_read(text, &(SheetReader){COLUMNS, COLUMN_COUNT, visit_row, &importer}, error);
    names_free(&importer.spellings);
    names_free(&importer.folded);
    free(importer.player_of_spelling.items);
    if (read && standings->games == 0)
        return REFUSE(error, "there are no games below the header");
    return read;
}
