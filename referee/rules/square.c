#include "referee/rules/square.h"

#include "base/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { COORDINATE_CAP = 999999999 };

SquareName square_name(Square square) {
    SquareName name;
    snprintf(name.text, sizeof name.text, "%d|%d", square_x(square), square_y(square));
    return name;
}

static bool read_coordinate(const char **cursor, int *value) {
    const char *start = *cursor + strspn(*cursor, " \t");
    if (!isdigit((unsigned char)start[*start == '-']))
        return false;
    char *end;
    long number = strtol(start, &end, 10);
    *value = (int)GREATER(-COORDINATE_CAP, LESSER(number, COORDINATE_CAP));
    *cursor = end + strspn(end, " \t\r\n");
    return true;
}

bool point_parse(const char *text, Point *point) {
    if (!read_coordinate(&text, &point->x) || *text != '|')
        return false;
    text++;
    return read_coordinate(&text, &point->y) && !*text;
}

bool point_is_on_board(Point point, int size) {
    return point.x >= 1 && point.x <= size && point.y >= 1 && point.y <= size;
}

bool square_parse(const char *text, int size, Square *square) {
    Point point;
    if (!point_parse(text, &point) || !point_is_on_board(point, size))
        return false;
    *square = square_at(point.x, point.y);
    return true;
}
