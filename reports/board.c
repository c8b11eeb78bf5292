#include "reports/board.h"

#include "referee/formats/label.h"

#include <assert.h>
#include <string.h>

typedef struct {
    char text[8];
    Style style;
} Mark;

/* By seat, and then by whether the king stands there now. */
static const Style STYLES[SEATS][2] = {{STYLE_FIRST, STYLE_FIRST_KING},
                                       {STYLE_SECOND, STYLE_SECOND_KING}};
static const char *const LETTERS[SEATS] = {"xX", "oO"};

static Mark mark_of(Seat seat, int ply, bool is_king) {
    Mark mark = {.style = STYLES[seat][is_king]};
    snprintf(mark.text, sizeof mark.text, "%c%d", LETTERS[seat][is_king], (uint8_t)ply);
    return mark;
}

void board_print(const GameRecord *record, int plies, const BoardNote *notes, int note_count,
                 Output output) {
    assert(plies >= 0 && plies <= record->plies);
    Mark marks[256] = {0};
    marks[record->opening.starts[SEAT_FIRST]] = mark_of(SEAT_FIRST, 0, plies < 1);
    marks[record->opening.starts[SEAT_SECOND]] = mark_of(SEAT_SECOND, 0, plies < 2);
    for (int ply = 1; ply <= plies; ply++)
        marks[record->moves[ply - 1]] =
            mark_of(ply % 2 ? SEAT_FIRST : SEAT_SECOND, ply, ply >= plies - 1);
    for (int i = 0; i < note_count; i++) {
        Mark *mark = &marks[notes[i].square];
        snprintf(mark->text, sizeof mark->text, "%s", notes[i].word);
        mark->style = STYLE_BOLD;
    }
    int size = record->opening.size, width = plies < 100 ? 4 : 5;
    const char *dim = output_style(output, STYLE_DIM), *plain = output_style(output, STYLE_PLAIN);
    for (int y = size; y >= 1; y--) {
        fprintf(output.stream, "%s%3d%s", dim, y, plain);
        for (int x = 1; x <= size; x++) {
            const Mark *mark = &marks[square_at(x, y)];
            if (*mark->text)
                fprintf(output.stream, "%*s%s%s%s", width - (int)strlen(mark->text), "",
                        output_style(output, mark->style), mark->text, plain);
            else
                fprintf(output.stream, "%s%*s%s", dim, width, ".", plain);
        }
        fputc('\n', output.stream);
    }
    fprintf(output.stream, "%s   ", dim);
    for (int x = 1; x <= size; x++)
        fprintf(output.stream, "%*d", width, x);
    fprintf(output.stream, "%s\n", plain);
}

void board_print_legend(const Tournament *tournament, const GameRecord *record, Output output) {
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        fprintf(output.stream, "%s%s%c%s ", seat == SEAT_FIRST ? "\n" : "   ",
                output_style(output, STYLES[seat][false]), LETTERS[seat][false],
                output_style(output, STYLE_PLAIN));
        output_print(output, "%s (%s)", seat_label(tournament, record, seat).text, seat_name(seat));
    }
    fputs("\nNumbers are plies; capitals are the kings.\n", output.stream);
}
