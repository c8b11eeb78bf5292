#include "cli/human.h"

#include "cli/terminal.h"
#include "reports/board.h"

#include <poll.h>
#include <strings.h>
#include <unistd.h>

/* A line is kept up to the first limit. The second lets the referee on when input has no end. */
enum { LINE_LIMIT_BYTES = 80, MOST_BYTES_AT_ONCE = 4096 };

static void prompt(const HandGame *game) {
    Position position = record_position(&game->record, game->record.plies);
    Moves moves = position_moves(&position);
    Text legal = {0};
    for (int i = 0; i < moves.count; i++)
        text_format(&legal, " %s", square_name(moves.to[i]).text);
    terminal_print(stderr, "%s (%c) can move to%s\n> ",
                   entrant_in_seat(game->tournament, &game->record, position_turn(&position))->name,
                   position_turn(&position) == SEAT_FIRST ? 'X' : 'O', text_string(&legal));
    text_free(&legal);
}

static void show_position(const HandGame *game, bool is_first_time) {
    const GameRecord *record = &game->record;
    Output output = terminal_output(stderr, OUTPUT_TEXT);
    Position position = record_position(record, record->plies);
    Moves moves = position_moves(&position);
    BoardNote notes[DIRECTIONS];
    int count = 0;
    for (int i = 0; i < moves.count; i++)
        if (moves.to[i] != position_waiter(&position)) /* which keeps its own mark */
            notes[count++] = (BoardNote){moves.to[i], "*"};
    fputc('\n', stderr);
    board_print(record, record->plies, notes, count, output);
    if (is_first_time) {
        board_print_legend(game->tournament, record, output);
        terminal_print(stderr, "Type a move as x|y, the column and then the row, or quit.\n");
    }
    Seat other = seat_other(position_turn(&position));
    if (record->plies > 0)
        terminal_print(stderr, "%s moved to %s.\n",
                       entrant_in_seat(game->tournament, record, other)->name,
                       square_name(position_waiter(&position)).text);
    prompt(game);
}

static void take_line(HandGame *game, char *line) {
    Point to;
    Error refusal = {0};
    if (strcasecmp(line, "quit") == 0) {
        hand_game_call_off(game, "you left before the end, so the game was not stored");
        return;
    }
    if (!point_parse(line, &to))
        error_set(&refusal, ERROR_INPUT, "\"%s\" is not a square, such as 2|3", line);
    else if (hand_game_move(game, to, &refusal))
        return;
    if (*line)
        terminal_print(stderr, "Try again: %s.\n", refusal.message);
    error_clear(&refusal);
    prompt(game);
}

/* A byte at a time, so that lines for later turns stay where poll() can see them. True at the end
 * of a line or of the input. */
static bool read_line(Text *line, bool *has_ended) {
    struct pollfd input = {STDIN_FILENO, POLLIN};
    for (int count = 0; count < MOST_BYTES_AT_ONCE && poll(&input, 1, 0) > 0; count++) {
        char byte;
        *has_ended = read(STDIN_FILENO, &byte, 1) != 1;
        if (*has_ended || byte == '\n')
            return true;
        if (line->length < LINE_LIMIT_BYTES)
            text_append(line, byte ? &byte : "?", 1);
    }
    return false;
}

void human_attend(void *context, HandGame *game) {
    Human *human = context;
    if (human->asked_for <= game->record.plies)
        show_position(game, human->asked_for == 0);
    human->asked_for = game->record.plies + 1;
    bool has_ended = false;
    if (!read_line(&human->line, &has_ended))
        return;
    /* A terminal has shown the line end itself. */
    if (has_ended || !isatty(STDIN_FILENO))
        fputc('\n', stderr);
    if (has_ended && human->line.length == 0) {
        hand_game_call_off(game, "the input ended before the game did, so it was not stored");
        return;
    }
    char *line = text_take(&human->line);
    take_line(game, string_trim(line));
    free(line);
}
