/*
 * The picture has the two players at the top, the board in the middle and the result below. The
 * board is drawn in units of CELL and scaled as a group, so every size fills the same area. It is
 * painted in layers: squares, trails, kings, and a badge for how the game ended.
 */
#include "reports/svg.h"

#include "base/unicode.h"
#include "db/games.h"
#include "db/statistics.h"
#include "referee/formats/label.h"
#include "reports/board.h"
#include "reports/data.h"

#define INK "#1f2933"
#define FAINT_INK "#616e7c"
#define PAPER "#ffffff"

/* In pixels. A king is drawn for a square of CELL, and the board is scaled to fit. */
enum { CELL = 40, BOARD = 600, LEFT = 48, TOP = 108, WIDTH = 680, HEIGHT = 816 };
/* Longer names are cut, except in the title. */
enum { NAME_COLUMNS = 40 };

/* Dash and shape repeat what colour says, for those who cannot tell the colours apart. */
static const struct {
    const char *colour, *tint, *dashes;
    double roundness;
} LOOKS[SEATS] = {{"#0b64b5", "#d3e5f6", "none", 1}, {"#c85a00", "#fde3c6", "5 4", 0.2}};

typedef struct {
    int x, y;
} Spot;

static Spot centre_of(const GameRecord *record, Square square) {
    return (Spot){square_x(square) * CELL - CELL / 2,
                  (record->opening.size - square_y(square)) * CELL + CELL / 2};
}

static int count_steps(const GameRecord *record, Seat seat) {
    return (record->plies + 1 - (int)seat) / 2;
}

/* Where a king stood after so many moves of its own. */
static Spot spot_after(const GameRecord *record, Seat seat, int steps) {
    return centre_of(record, steps ? record->moves[2 * (steps - 1) + (int)seat]
                                   : record->opening.starts[seat]);
}

static Spot last_spot(const GameRecord *record, Seat seat) {
    return spot_after(record, seat, count_steps(record, seat));
}

/* Caller frees. */
static char *name_of(const StoredGame *game, Seat seat) {
    return unicode_shorten(seat_label(&game->tournament, &game->record, seat).text, NAME_COLUMNS);
}

/* Fonts differ, so a line that might overrun is set smaller by a guess at its width. */
static void add_line(Text *svg, Spot at, int size, const char *attributes, const char *words) {
    double fitting = (LEFT + BOARD - at.x) / (0.64 * GREATER(unicode_width(words), 1));
    text_format(svg, "<text x='%d' y='%d' font-size='%.1f' %s>", at.x, at.y, LESSER(size, fitting),
                attributes);
    xml_add_text(svg, words);
    text_add(svg, "</text>\n");
}

/* A disc for the first seat, and a square for the second. */
static void add_token(Text *svg, Seat seat, Spot at, double radius, const char *fill,
                      const char *outline) {
    text_format(svg,
                "<rect x='%g' y='%g' width='%g' height='%g' rx='%g' fill='%s' stroke='%s' "
                "stroke-width='2'/>\n",
                at.x - radius, at.y - radius, 2 * radius, 2 * radius,
                radius * LOOKS[seat].roundness, fill, outline);
}

static void add_king(Text *svg, Seat seat, Spot at) {
    add_token(svg, seat, at, 15, LOOKS[seat].colour, PAPER);
    text_format(svg,
                "<path class='king' transform='translate(%d %d)' fill='" PAPER "' "
                "d='M-7 3-9-6-4-2 0-9 4-2 9-6 7 3ZM-7 4.5H7V7H-7Z'/>\n",
                at.x, at.y);
}

static void add_cell(Text *svg, Spot centre, const char *fill) {
    text_format(svg, "<rect x='%d' y='%d' width='%d' height='%d' rx='3' fill='%s'/>\n",
                centre.x - CELL / 2 + 1, centre.y - CELL / 2 + 1, CELL - 2, CELL - 2, fill);
}

static void add_cells(Text *svg, const GameRecord *record) {
    for (int y = 1; y <= record->opening.size; y++)
        for (int x = 1; x <= record->opening.size; x++)
            add_cell(svg, centre_of(record, square_at(x, y)), (x + y) % 2 ? "#f4f5f7" : "#eaecef");
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++)
        for (int step = 0; step <= count_steps(record, seat); step++)
            add_cell(svg, spot_after(record, seat, step), LOOKS[seat].tint);
}

static void begin_trail(Text *svg, Seat seat, const char *role) {
    text_format(svg,
                "<polyline class='%s' fill='none' stroke='%s' stroke-width='3' "
                "stroke-linejoin='round' stroke-dasharray='%s' points='",
                role, LOOKS[seat].colour, LOOKS[seat].dashes);
}

static void add_trail(Text *svg, const GameRecord *record, Seat seat) {
    begin_trail(svg, seat, seat_name(seat));
    for (int step = 0; step <= count_steps(record, seat); step++) {
        Spot at = spot_after(record, seat, step);
        text_format(svg, "%s%d,%d", step ? " " : "", at.x, at.y);
    }
    text_add(svg, "'/>\n");
    for (int step = 1; step < count_steps(record, seat); step++)
        add_token(svg, seat, spot_after(record, seat, step), 3, LOOKS[seat].colour, "none");
    add_token(svg, seat, spot_after(record, seat, 0), 8, PAPER, LOOKS[seat].colour);
}

/* A badge on the corner of the square where the loser ended: a cross, a bar or a "!". */
static void add_badge(Text *svg, Spot at, Reason reason) {
    const char *sign = reason_is_fault(reason)    ? "M0-4V.5M0 4V4.1"
                       : reason == REASON_CAPTURE ? "M-3-3 3 3M3-3-3 3"
                                                  : "M-3.5 0H3.5";
    text_format(svg,
                "<g class='%s' transform='translate(%d %d)' stroke='" PAPER "'>"
                "<circle r='8' fill='" INK "' stroke-width='1.5'/>"
                "<path d='%s' stroke-width='2' stroke-linecap='round'/></g>\n",
                reason_name(reason), at.x, at.y, sign);
}

static void add_board(Text *svg, const GameRecord *record) {
    Seat loser = seat_other(record->winner);
    Spot end = last_spot(record, loser);
    text_format(svg, "<g transform='translate(%d %d) scale(%g)'>\n", LEFT, TOP,
                (double)BOARD / CELL / record->opening.size);
    add_cells(svg, record);
    add_trail(svg, record, loser);
    add_trail(svg, record, record->winner);
    if (record->reason != REASON_CAPTURE)
        add_king(svg, loser, end);
    add_king(svg, record->winner, last_spot(record, record->winner));
    add_badge(svg, (Spot){end.x + 13, end.y - 13}, record->reason);
    text_add(svg, "</g>\n");
}

static void add_coordinates(Text *svg, int size) {
    text_add(svg, "<g font-size='13' fill='" FAINT_INK "' text-anchor='middle'>\n");
    for (int i = 1; i <= size; i++) {
        int offset = BOARD * (2 * i - 1) / (2 * size);
        text_format(svg, "<text x='%d' y='%d'>%d</text><text x='%d' y='%d'>%d</text>\n",
                    LEFT + offset, TOP + BOARD + 19, i, LEFT - 15, TOP + BOARD - offset + 5, i);
    }
    text_add(svg, "</g>\n");
}

/* The name, after a sample of its trail that serves as the legend. */
static void add_player(Text *svg, const StoredGame *game, Seat seat) {
    int y = 34 + 40 * (int)seat;
    char *name = name_of(game, seat);
    begin_trail(svg, seat, "legend");
    text_format(svg, "%d,%d %d,%d'/>\n", LEFT + 8, y, LEFT + 60, y);
    add_token(svg, seat, (Spot){LEFT + 8, y}, 6, PAPER, LOOKS[seat].colour);
    add_king(svg, seat, (Spot){LEFT + 64, y});
    add_line(svg, (Spot){LEFT + 92, y + 7}, 20,
             seat == game->record.winner && !game->record.is_void ? "font-weight='bold'" : "",
             name);
    free(name);
}

/* Caller frees. */
static char *describe_ending(const StoredGame *game) {
    const GameRecord *record = &game->record;
    char *loser = name_of(game, seat_other(record->winner));
    const char *verb = record->reason == REASON_CAPTURE ? "was" : "had";
    if (record->by_withdrawal)
        verb = "forfeited: it";
    else if (reason_is_fault(record->reason))
        verb = record->reason == REASON_ABSENT ? "was absent:" : "faulted:";
    char *sentence = string_format("%s %s %s", loser, verb, record->detail);
    free(loser);
    return sentence;
}

static void add_result(Text *svg, const StoredGame *game) {
    const GameRecord *record = &game->record;
    char *winner = name_of(game, record->winner), *ending = describe_ending(game);
    Text result = {0};
    if (record->is_void)
        text_add(&result, "Void: this game counts for nothing");
    else
        text_format(&result, "%s won", winner);
    if (record->plies > 0 && !record->is_void)
        text_format(&result, " in %d %s", record->plies, record->plies == 1 ? "ply" : "plies");
    char *source = string_format("Game %lld · %d×%d · %s", (long long)record->id,
                                 record->opening.size, record->opening.size, game->tournament.name);
    int y = TOP + BOARD + 52;
    add_line(svg, (Spot){LEFT, y}, 18, "font-weight='bold'", result.bytes);
    add_line(svg, (Spot){LEFT, y + 22}, 14, "", ending);
    add_line(svg, (Spot){LEFT, y + 42}, 12, "fill='" FAINT_INK "'", source);
    free(source);
    text_free(&result);
    free(ending);
    free(winner);
}

static void add_title(Text *svg, const StoredGame *game) {
    text_add(svg, "<title>");
    for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
        xml_add_text(svg, seat_label(&game->tournament, &game->record, seat).text);
        text_add(svg, seat == SEAT_FIRST ? " against " : "</title>\n");
    }
}

static void print_game(const StoredGame *game, Output output) {
    Text svg = {0};
    text_format(&svg,
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
                "viewBox='0 0 %d %d' role='img' fill='" INK "' "
                "font-family='Helvetica, Arial, sans-serif'>\n",
                WIDTH, HEIGHT, WIDTH, HEIGHT);
    add_title(&svg, game);
    text_add(&svg, "<rect width='100%' height='100%' rx='12' fill='" PAPER "'/>\n");
    add_player(&svg, game, SEAT_FIRST);
    add_player(&svg, game, SEAT_SECOND);
    add_board(&svg, &game->record);
    add_coordinates(&svg, game->record.opening.size);
    add_result(&svg, game);
    fprintf(output.stream, "%s</svg>\n", text_string(&svg));
    text_free(&svg);
}

bool svg_print_game(Store *store, int64_t id, Output output, Error *error) {
    StoredGame game = {0};
    if (statistics_use_public_names(store, error) && games_load(store, id, &game, error))
        print_game(&game, output);
    stored_game_free(&game);
    return !error->kind;
}
