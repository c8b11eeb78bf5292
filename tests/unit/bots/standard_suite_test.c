#include "tests/unit/support.h"

#include "base/file.h"
#include "bots/engine/solver/solver.h"
#include "bots/suite/standard.h"
#include "referee/suite/suite.h"

TEST(a_sample_is_proven_again) {
    Suite suite = {0};
    Error error = {0};
    suite_parse(standard_suite(), &suite, &error);
    assert_no_error(&error);
    SuiteScores scores = suite_score(&suite);
    assert_int_equal(scores.all.cases, 9 * STANDARD_HARD_CASES);
    assert_string_equal(scores.groups[2].group.name, "hard");
    assert_int_equal(scores.groups[2].cases, STANDARD_HARD_CASES);
    Solver solver = solver_open((SolverSetup){1 << 22});
    for (int i = 0; i < suite.count; i += 9) {
        const PositionLine *line = &suite.items[i].asked;
        Position position = line_position(&line->line);
        Solution solution;
        solver_solve(&solver, &position, &solution);
        assert_that(solution.winning.count == line->best.count && solution.losing.count > 0,
                    "line %d", line->number);
        assert_memory_equal(solution.winning.to, line->best.to, (size_t)line->best.count);
    }
    solver_close(&solver);
    suite_free(&suite);
}

TEST(its_seed_makes_its_first_lines_again) {
    char *text = suite_make(STANDARD_SUITE_SEED, 1, NULL, NULL), *cursor = text;
    int count = 0;
    for (const char *line; (line = file_next_line(&cursor)); count += *line != '#')
        assert_that(strstr(standard_suite(), line), "it lacks %s", line);
    assert_int_equal(count, 9);
    free(text);
}

TEST_GROUP(standard_suite, CASE(a_sample_is_proven_again),
           CASE(its_seed_makes_its_first_lines_again))
