#include "tests/unit/support.h"

#include "base/file.h"
#include "base/text.h"

#include <math.h>

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_near(const char *file, int line, double actual, double expected, double margin) {
    if (isnan(actual) || fabs(actual - expected) > margin)
        fail_at(file, line, "%.6f is not within %g of %.6f", actual, margin, expected);
}

void check_owned_string(const char *file, int line, char *actual, const char *expected) {
    if (!string_equals(actual, expected))
        fail_at(file, line, "got \"%s\", not \"%s\"", actual ? actual : "NULL", expected);
    free(actual);
}

void check_refused(const char *file, int line, Error *error, const char *words) {
    if (error->kind != ERROR_INPUT || !strstr(error->message, words))
        fail_at(file, line, "expected an input error with \"%s\", but got: %s", words,
                error->kind ? error->message : "none");
    error_clear(error);
}

Square square_of(const char *text) {
    Square square = 0;
    assert_that(square_parse(text, MAX_SIZE, &square), "%s is no square", text);
    return square;
}

Opening opening_of(const char *line) {
    Openings openings = {0};
    Error error = {0};
    openings_parse(line, ALL_SIZES, &openings, &error);
    assert_no_error(&error);
    Opening opening = openings_at(&openings, 0);
    free(openings.items);
    return opening;
}

GameRecord record_of(Opening opening, const char *moves) {
    GameRecord record = {.opening = opening};
    char *copy = string_copy(moves);
    for (char *rest = copy; rest && *rest;)
        record.moves[record.plies++] = square_of(strsep(&rest, " "));
    free(copy);
    return record;
}

bool is_among(Moves moves, Square square) {
    return memchr(moves.to, square, (size_t)moves.count) != NULL;
}

Opening any_opening(Rng *rng) {
    int size = MIN_SIZE + rng_below(rng, MAX_SIZE - MIN_SIZE + 1), area = size * size;
    int a = rng_below(rng, area), b = (a + 1 + rng_below(rng, area - 1)) % area;
    return (Opening){
        (uint8_t)size,
        {square_at(a % size + 1, a / size + 1), square_at(b % size + 1, b / size + 1)}};
}

void any_order(Rng *rng, int *order, int count) {
    for (int number = 0; number < count; number++) {
        int place = rng_below(rng, number + 1);
        order[number] = place < number ? order[place] : number;
        order[place] = number;
    }
}

char *data_text(const char *name) {
    Error error = {0};
    char *path = string_format("tests/data/%s", name), *text = file_read_text(path, 16, &error);
    free(path);
    assert_no_error(&error);
    return text;
}

cJSON *data_lines(const char *name) {
    cJSON *lines = cJSON_CreateArray();
    char *text = data_text(name), *cursor = text;
    while (*cursor)
        assert_true(cJSON_AddItemToArray(lines, cJSON_Parse(file_next_line(&cursor))));
    free(text);
    return lines;
}

double next_number(char **line) {
    double number = 0;
    assert_true(number_parse_real(strsep(line, ","), -1e6, 1e6, &number));
    return number;
}

const char *string_at(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(cJSON_GetObjectItem(object, key));
}

GameRecord record_from_json(const cJSON *game) {
    Opening opening = {.size = (uint8_t)cJSON_GetObjectItem(game, "size")->valueint};
    const cJSON *starts = cJSON_GetObjectItem(game, "starts");
    for (int seat = 0; seat < SEATS; seat++)
        opening.starts[seat] = square_of(cJSON_GetArrayItem(starts, seat)->valuestring);
    return record_of(opening, string_at(game, "moves"));
}
