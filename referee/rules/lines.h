/*
 * Position lines, of which files of openings and test suites are made:
 *
 *     8 1|1 8|8 2|2 7|7 best 3|3 3|2 # a comment
 *
 * That is an opening, then any moves, then any squares that a test expects or forbids.
 */
#pragma once

#include "base/error.h"
#include "referee/rules/position.h"

enum { LINES_FILE_LIMIT_MIB = 16 };

/* An opening, and legal moves from it. */
typedef struct {
    Opening opening;
    uint8_t plies;
    Square moves[MAX_PLIES];
} Line;

/* One line of a file. The game is not over after its moves. */
typedef struct {
    Line line;
    Moves best, avoid;   /* legal moves; either list may be empty */
    const char *comment; /* without the #; NULL for none */
    int number;          /* in its file, from 1 */
} PositionLine;

/* Reads one opening's three fields, and says what is wrong with them. */
bool opening_parse(const char *size, const char *first, const char *second, Opening *opening,
                   Error *error);
/* The same for an opening whose size is set. */
bool opening_parse_starts(const char *first, const char *second, Opening *opening, Error *error);
/* Different for different openings. */
int opening_code(Opening opening);

/* The opening and the first `plies` of the moves. */
Line line_of(Opening opening, const Square *moves, int plies);
/* After all of its moves. */
Position line_position(const Line *line);
/* Equal for equal lines. For one with no moves, it is the opening's code. */
uint64_t line_code(Line line);
/* Adds "8 1|1 8|8 2|2 7|7", with no line end. */
void line_write(const Line *line, Text *text);

/* Adds moves, such as "2|2 7|7", if they are legal and leave the game unfinished. */
bool line_parse_moves(const char *text, Line *line, Error *error);

/* Is the move one of the best, if any are listed, and none of those to avoid? */
bool position_line_accepts(const PositionLine *line, Square move);
/* Adds "best 3|3 3|2", "avoid 1|2", both, or nothing. */
void position_line_write_expectation(const PositionLine *line, Text *text);
/* Adds the whole line, with its line end. A line break in the comment becomes a space. */
void position_line_write(const PositionLine *line, Text *text);

/* Takes a line that was read, or refuses it. The comment lasts only as long as the call. */
typedef bool LineTaker(void *context, const PositionLine *line, Error *error);

/* Passes each position line of a file's text to `take`. Blank lines, comments and a title are
 * skipped. The error lists the first few bad lines by number. */
bool position_lines_read(const char *text, LineTaker *take, void *context, Error *error);
