/* What every unit test includes: cmocka, and short ways to write squares, tables and checks. */
#pragma once

#include "referee/game/record.h"
#include "referee/rules/openings.h"
#include "referee/rules/rng.h"

#include <cJSON.h>
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define CASE(name) cmocka_unit_test(name)
/* Ends each file, with a CASE() for each TEST(). The group registers itself with main.c. */
#define TEST_GROUP(name, ...)                                                                      \
    static int run_test_group(void) {                                                              \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests_name(#name, tests, NULL, NULL);                              \
    }                                                                                              \
    __attribute__((constructor)) static void add_test_group(void) {                                \
        static TestGroup group = {#name, run_test_group};                                          \
        register_test_group(&group);                                                               \
    }

typedef struct TestGroup {
    const char *name;
    int (*run)(void); /* returns the number of failures */
    struct TestGroup *next;
} TestGroup;

void register_test_group(TestGroup *group);

/* Points `row` at each element of an array in turn. */
#define FOR_ROWS(row, table)                                                                       \
    for (__typeof__((table)[0]) *row = (table); row < (table) + COUNT_OF(table); row++)
/* A literal that may hold NULs, as a pointer and a length. */
#define BYTES(literal) literal, sizeof(literal) - 1

#define HERE __FILE__, __LINE__
/* For rows of a table, where the line alone would not say which one failed. */
#define assert_that(condition, ...) ((condition) ? (void)0 : fail_at(HERE, __VA_ARGS__))
#define assert_near(actual, expected, margin) check_near(HERE, actual, expected, margin)
/* Frees `actual`. */
#define assert_owned_string(actual, expected) check_owned_string(HERE, actual, expected)
/* An input error whose message contains `words`. Clears the error. */
#define assert_refused(error, words) check_refused(HERE, error, words)
#define assert_no_error(error) assert_that(!(error)->kind, "refused: %s", (error)->message)

_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
void check_near(const char *file, int line, double actual, double expected, double margin);
void check_owned_string(const char *file, int line, char *actual, const char *expected);
void check_refused(const char *file, int line, Error *error, const char *words);

/* "3|4" */
Square square_of(const char *text);
/* "11 3|4 9|9" */
Opening opening_of(const char *line);
/* A record with that opening and those legal moves, such as "2|2 7|7", and nothing to free. */
GameRecord record_of(Opening opening, const char *moves);
bool is_among(Moves moves, Square square);
/* Any size, and any two squares. */
Opening any_opening(Rng *rng);
/* The numbers from 0 up to `count`, shuffled. */
void any_order(Rng *rng, int *order, int count);

/* A file under tests/data. Caller frees. */
char *data_text(const char *name);
/* A .jsonl file there, as an array. Release with cJSON_Delete(). */
cJSON *data_lines(const char *name);
/* Cuts the first cell off a line of a .csv file there. */
double next_number(char **line);
const char *string_at(const cJSON *object, const char *key);
/* The opening and the moves of a line of a games file. */
GameRecord record_from_json(const cJSON *game);
