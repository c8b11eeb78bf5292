/*
 * People type these files, paste them and save them from spreadsheets. So fields may be parted by
 * spaces, tabs, commas or semicolons, and may be quoted. What the fields say is checked against the
 * rules, so whoever takes a line can play from it without checking again.
 */
#include "referee/rules/lines.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include "referee/rules/proof.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MOST_BAD_LINES_LISTED = 10 };

bool opening_parse(const char *size, const char *first, const char *second, Opening *opening,
                   Error *error) {
    int n;
    if (!number_parse_int(size, MIN_SIZE, MAX_SIZE, &n))
        return REFUSE(error, "the size must be from %d to %d, not \"%.40s\"", MIN_SIZE, MAX_SIZE,
                      size);
    opening->size = (uint8_t)n;
    return opening_parse_starts(first, second, opening, error);
}

bool opening_parse_starts(const char *first, const char *second, Opening *opening, Error *error) {
    const char *starts[SEATS] = {first, second};
    int n = opening->size;
    for (int seat = 0; seat < SEATS; seat++)
        if (!square_parse(starts[seat], n, &opening->starts[seat]))
            return REFUSE(error, "\"%.40s\" is not a square from 1|1 to %d|%d", starts[seat], n, n);
    if (opening->starts[SEAT_FIRST] == opening->starts[SEAT_SECOND])
        return REFUSE(error, "both kings start on %s",
                      square_name(opening->starts[SEAT_FIRST]).text);
    return true;
}

int opening_code(Opening opening) {
    return opening.size << 16 | opening.starts[SEAT_FIRST] << 8 | opening.starts[SEAT_SECOND];
}

Line line_of(Opening opening, const Square *moves, int plies) {
    assert(plies >= 0 && plies <= MAX_PLIES);
    Line line = {opening, (uint8_t)plies, {0}};
    for (int i = 0; i < plies; i++)
        line.moves[i] = moves[i];
    return line;
}

Position line_position(const Line *line) {
    Position position = position_start(line->opening);
    for (int i = 0; i < line->plies; i++)
        position = position_after(position, line->moves[i]);
    return position;
}

uint64_t line_code(Line line) {
    uint64_t code = (uint64_t)opening_code(line.opening);
    for (int i = 0; i < line.plies; i++)
        code = hash_number(code, line.moves[i]);
    return code;
}

static void write_squares(const Square *squares, int count, Text *text) {
    for (int i = 0; i < count; i++)
        text_format(text, " %s", square_name(squares[i]).text);
}

void line_write(const Line *line, Text *text) {
    text_format(text, "%d", line->opening.size);
    write_squares(line->opening.starts, SEATS, text);
    write_squares(line->moves, line->plies, text);
}

bool position_line_accepts(const PositionLine *line, Square move) {
    return (line->best.count == 0 || moves_have(&line->best, move)) &&
           !moves_have(&line->avoid, move);
}

void position_line_write_expectation(const PositionLine *line, Text *text) {
    if (line->best.count > 0)
        text_add(text, "best");
    write_squares(line->best.to, line->best.count, text);
    if (line->avoid.count > 0)
        text_add(text, line->best.count > 0 ? " avoid" : "avoid");
    write_squares(line->avoid.to, line->avoid.count, text);
}

void position_line_write(const PositionLine *line, Text *text) {
    line_write(&line->line, text);
    if (line->best.count > 0 || line->avoid.count > 0)
        text_add(text, " ");
    position_line_write_expectation(line, text);
    if (line->comment) {
        text_add(text, " # ");
        for (const char *c = line->comment; *c; c++)
            text_append(text, *c == '\n' || *c == '\r' ? " " : c, 1);
    }
    text_add(text, "\n");
}

static const char SEPARATORS[] = " \t\r\n,;\"'";

/* Cuts the next field out of a line, in place. NULL at the end. */
static const char *next_field(char **cursor) {
    char *field = *cursor + strspn(*cursor, SEPARATORS);
    if (!*field)
        return NULL;
    char *end = field + strcspn(field, SEPARATORS);
    /* Spaces around the bar stay within the field. */
    while (*end == ' ' && (end[-1] == '|' || end[strspn(end, " ")] == '|')) {
        end += strspn(end, " ");
        end += strcspn(end, SEPARATORS);
    }
    *cursor = *end ? end + 1 : end;
    *end = '\0';
    return field;
}

/* The list that a field opens, or NULL if it is no keyword. */
static Moves *list_named(const char *field, PositionLine *line) {
    if (strcasecmp(field, "best") == 0)
        return &line->best;
    return strcasecmp(field, "avoid") == 0 ? &line->avoid : NULL;
}

static bool read_move(const char *field, const Position *position, Square *move, Error *error) {
    static const char *const FAULTS[] = {[MOVE_OFF_BOARD] = "is off the board",
                                         [MOVE_NOT_ADJACENT] = "is not one step away",
                                         [MOVE_VISITED] = "has been visited"};
    int ply = position->plies + 1;
    Point to;
    if (!point_parse(field, &to))
        return REFUSE(error, "ply %d, \"%.40s\", is not a square; write x|y, such as 2|2", ply,
                      field);
    Legality legality = position_judge(position, to);
    if (legality != MOVE_LEGAL)
        return REFUSE(error, "ply %d is illegal: the %s player is on %s, and %.40s %s", ply,
                      seat_name(position_turn(position)),
                      square_name(position_mover(position)).text, field, FAULTS[legality]);
    *move = square_at(to.x, to.y);
    return true;
}

/* Makes the move in both the line and its position. */
static bool play_move(const char *field, Line *line, Position *position, Error *error) {
    Square move;
    if (!read_move(field, position, &move, error))
        return false;
    line->moves[line->plies++] = move;
    *position = position_after(*position, move);
    return position_moves(position).count > 0 ||
           REFUSE(error, "the game is over after ply %d: the %s player %s. End the list before it",
                  line->plies, seat_name(position_turn(position)),
                  position_is_captured(position) ? "was captured" : "has no move");
}

bool line_parse_moves(const char *text, Line *line, Error *error) {
    char *copy = string_copy(text), *fields = copy;
    Position position = line_position(line);
    const char *field = next_field(&fields);
    while (field && play_move(field, line, &position, error))
        field = next_field(&fields);
    free(copy);
    return !error->kind;
}

static bool can_be_passed(const PositionLine *line, const Position *position) {
    Moves legal = position_moves(position);
    for (int i = 0; i < legal.count; i++)
        if (position_line_accepts(line, legal.to[i]))
            return true;
    return false;
}

/* Reads the moves and the expected squares, which follow the opening. */
static bool read_squares(char *fields, PositionLine *line, Error *error) {
    Position position = position_start(line->line.opening);
    Moves *list = NULL;
    for (const char *field; (field = next_field(&fields));) {
        Moves *named = list_named(field, line);
        Square move;
        if (named && list && list->count == 0)
            break;
        if (named) {
            list = named;
        } else if (isalpha((unsigned char)*field) && !strchr(field, '|')) {
            return REFUSE(error, "expected a square, \"best\" or \"avoid\", not \"%.40s\"", field);
        } else if (!list) {
            if (!play_move(field, &line->line, &position, error))
                return false;
        } else if (!read_move(field, &position, &move, error)) {
            error_prefix(error, "after \"%s\"", list == &line->best ? "best" : "avoid");
            return false;
        } else if (!moves_have(list, move)) {
            list->to[list->count++] = move;
        }
    }
    if (list && list->count == 0)
        return REFUSE(error, "no square follows \"%s\"", list == &line->best ? "best" : "avoid");
    if (!can_be_passed(line, &position))
        return REFUSE(error, "\"avoid\" rules out every move that could pass");
    return true;
}

static bool read_fields(char *fields, PositionLine *line, Error *error) {
    const char *size = next_field(&fields);
    const char *first = next_field(&fields);
    const char *second = next_field(&fields);
    if (!second)
        return REFUSE(error, "expected a size and two squares, such as 11 3|4 9|9");
    if (!opening_parse(size, first, second, &line->line.opening, error))
        return false;
    return read_squares(fields, line, error);
}

/* Pasted text has no-break spaces. */
static void make_spaces_plain(char *text) {
    for (char *space; (space = strstr(text, "\xC2\xA0")); text = space)
        space[0] = space[1] = ' ';
}

/* Cuts the comment off a line, and returns it, or NULL. */
static const char *cut_comment(char *text) {
    char *mark = strchr(text, '#');
    if (!mark)
        return NULL;
    *mark = '\0';
    const char *comment = string_trim(mark + 1);
    return *comment ? comment : NULL;
}

bool position_lines_read(const char *text, LineTaker *take, void *context, Error *error) {
    char *copy = string_copy(text), *cursor = copy, *fields;
    Text complaints = {0};
    int seen = 0, bad = 0;
    for (int number = 1; (fields = file_next_line(&cursor)); number++) {
        const char *comment = cut_comment(fields);
        make_spaces_plain(fields);
        fields += strspn(fields, SEPARATORS);
        bool is_title = seen == 0 && !strchr(fields, '|') && !isdigit((unsigned char)*fields);
        if (!*fields || is_title)
            continue;
        seen++;
        PositionLine line = {.comment = comment, .number = number};
        Error problem = {0};
        if (read_fields(fields, &line, &problem) && take(context, &line, &problem))
            continue;
        if (++bad <= MOST_BAD_LINES_LISTED)
            text_format(&complaints, "%sline %d: %s", bad > 1 ? "\n  " : "", number,
                        problem.message);
        error_clear(&problem);
    }
    if (bad > MOST_BAD_LINES_LISTED)
        text_format(&complaints, "\n  and %d more", bad - MOST_BAD_LINES_LISTED);
    if (bad > 1)
        error_set(error, ERROR_INPUT, "%d lines are bad:\n  %s", bad, text_string(&complaints));
    else if (bad == 1)
        error_set(error, ERROR_INPUT, "%s", text_string(&complaints));
    text_free(&complaints);
    free(copy);
    return bad == 0;
}
