/*
 * Each row of the sheet is counted as it is read. Players are matched by their case-folded names,
 * and numbered in order of first appearance.
 */
#include "referee/stats/results.h"

#include "base/names.h"
#include "base/sheet.h"
#include "base/unicode.h"

#include <ctype.h>
#include <string.h>

enum { FIRST, SECOND, WINNER, LOSER, COLUMN_COUNT };

static const SheetColumn COLUMNS[COLUMN_COUNT] = {
    [FIRST] = {"first", {"white", "player 1", "player1"}},
    [SECOND] = {"second", {"black", "player 2", "player2"}},
    [WINNER] = {"winner", {"result"}},
    [LOSER] = {"loser"},
};

static const WantedColumns WANTED = {
    COLUMNS, COLUMN_COUNT, {1 << FIRST | 1 << SECOND | 1 << WINNER, 1 << WINNER | 1 << LOSER}};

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
        char *key = name_loose_key(name);
        int number = names_add(&importer->folded, key);
        free(key);
        if (number == MAX_RATED_PLAYERS)
            return REFUSE(error, "more than the limit of %d players", MAX_RATED_PLAYERS);
        if (number == importer->standings->rows.count) {
            char *tidy = name_tidy(name);
            standings_add_player(importer->standings, tidy, NULL);
            free(tidy);
        }
        LIST_PUSH(&importer->player_of_spelling, number);
    }
    *player = importer->player_of_spelling.items[spelling];
    return true;
}

/* The number of the player that the winner's cell names, or NAME_UNKNOWN. Folding is slow, so the
 * row's own spellings are tried first. */
static int find_named_winner(const Importer *importer, const SheetRow *row, const Tally *tally) {
    const char *winner = row->cells[WINNER];
    if (!row->cells[FIRST] || string_equals(winner, row->cells[FIRST]))
        return tally->first;
    if (string_equals(winner, row->cells[SECOND]))
        return tally->second;
    char *key = name_loose_key(winner);
    int player = names_find(&importer->folded, key);
    free(key);
    return player;
}

/* A cell that names neither player gives a seat, or a score with any dash or a colon. */
static bool read_result(const SheetRow *row, bool *first_wins, Error *error) {
    const char *cell = row->cells[WINNER];
    char *words = unicode_words(cell);
    bool is_score = isdigit((unsigned char)*cell) && !strpbrk(cell, ".,/");
    bool first = string_equals(words, "first") || string_equals(words, "white") ||
                 (is_score && string_equals(words, "1 0"));
    bool second = string_equals(words, "second") || string_equals(words, "black") ||
                  (is_score && string_equals(words, "0 1"));
    bool is_draw =
        string_after(cell, "1/2") || string_after(cell, "½") || string_after(cell, "0.5");
    free(words);
    *first_wins = first;
    if (is_draw)
        return REFUSE(error,
                      "\"%.100s\" is a draw. This game has none, and the ratings cannot count one. "
                      "Delete the rows with draws to rate the rest",
                      cell);
    return first || second ||
           REFUSE(error,
                  "the winner \"%.100s\" is neither %s nor %s (there are no draws). Write a name, "
                  "1-0 or 0-1",
                  cell, row->cells[FIRST], row->cells[SECOND]);
}

static bool count_row(Importer *importer, const SheetRow *row, Error *error) {
    for (int column = 0; column < COLUMN_COUNT; column++)
        if (row->cells[column] && !*row->cells[column])
            return REFUSE(error, "the cell \"%s\" is empty", COLUMNS[column].name);
    bool has_seats = row->cells[FIRST];
    const char *first = row->cells[has_seats ? FIRST : WINNER],
               *second = row->cells[has_seats ? SECOND : LOSER];
    Tally tally = {.games = 1, .rated = 1, .distinct = 1};
    if (!find_player(importer, first, &tally.first, error) ||
        !find_player(importer, second, &tally.second, error))
        return false;
    if (tally.first == tally.second)
        return REFUSE(error, "%s plays itself", first);
    int winner = find_named_winner(importer, row, &tally);
    bool first_wins = winner == tally.first;
    if (!first_wins && winner != tally.second && !read_result(row, &first_wins, error))
        return false;
    tally.first_wins = tally.rated_first_wins = first_wins;
    importer->standings->seats_are_unknown = !has_seats;
    standings_count(importer->standings, tally);
    return true;
}

static bool visit_row(void *context, const SheetRow *row, Error *error) {
    if (count_row(context, row, error))
        return true;
    error_prefix(error, "line %d", row->line);
    return false;
}

bool results_parse(const char *text, const char *choices, Standings *standings, Text *columns_taken,
                   Error *error) {
    Importer importer = {.standings = standings};
    bool read = sheet_read(
        text, &(SheetReader){WANTED, choices, visit_row, &importer, columns_taken}, error);
    names_free(&importer.spellings);
    names_free(&importer.folded);
    free(importer.player_of_spelling.items);
    if (read && standings->games == 0)
        return REFUSE(error, "there are no games below the header");
    return read;
}
