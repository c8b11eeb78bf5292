#include "bots/engine/analyst.h"
#include "bots/engine/kit/kit.h"
#include "bots/engine/solver/solver.h"
#include "tests/unit/support.h"

enum { MEBIBYTE = 1 << 20 };

static const Analyst WITH_PROOFS = {1000000, 2000, 2000, MEBIBYTE};
static const Analyst WITHOUT_PROOFS = {0, 10000, 5000, MEBIBYTE};

/* Random safe moves to the end. */
static GameRecord random_game(Rng *rng, int size) {
    Square first = square_at(1, 1 + rng_below(rng, size));
    GameRecord record = {.opening = {(uint8_t)size, {first, square_at(size, size - 1)}}};
    for (;;) {
        Position position = record_position(&record, record.plies);
        if (position_moves(&position).count == 0)
            return record;
        Moves moves = kit_safest_moves(&position);
        bool can_capture = square_distance(position.kings[0], position.kings[1]) == 1;
        record.moves[record.plies++] =
            can_capture ? position_waiter(&position) : moves.to[rng_below(rng, moves.count)];
    }
}

static Analysis analysis_of(const Analyst *analyst, const GameRecord *record) {
    Analysis analysis;
    assert_true(analyst_run(analyst, record, &analysis));
    assert_true(analysis_fits(&analysis, record));
    return analysis;
}

static Solution solution_before(Solver *solver, const GameRecord *record, int ply) {
    Position position = record_position(record, ply - 1);
    Solution solution;
    solver_solve(solver, &position, &solution);
    return solution;
}

TEST(what_is_called_proven_is_what_the_solver_finds) {
    Rng rng = rng_seeded(1);
    Solver solver = solver_open((SolverSetup){MEBIBYTE});
    for (int i = 0; i < 100; i++) {
        GameRecord record = random_game(&rng, 5);
        Analysis analysis = analysis_of(&WITH_PROOFS, &record);
        Postmortem truth;
        solver_analyse(&solver, &record, &truth);
        assert_int_equal(analysis.finding, truth.thrown_at ? FINDING_BLUNDER : FINDING_ALWAYS_LOST);
        assert_int_equal(analysis.ply, truth.thrown_at);
        for (int plies = 0; plies < record.plies; plies++) {
            if (abs(analysis.scores[plies]) != SCORE_WON)
                continue;
            Solution solution = solution_before(&solver, &record, plies + 1);
            bool loser_moves = (record.plies - plies) % 2 == 0;
            assert_int_equal(analysis.scores[plies] > 0,
                             (solution.winning.count > 0) == loser_moves);
        }
    }
    solver_close(&solver);
}

TEST(most_estimates_name_a_move_that_the_solver_condemns) {
    Rng rng = rng_seeded(2);
    Solver solver = solver_open((SolverSetup){16 * (size_t)MEBIBYTE});
    int named = 0, blunders = 0, mended = 0;
    for (int i = 0; i < 60; i++) {
        GameRecord record = random_game(&rng, 6);
        Analysis analysis = analysis_of(&WITHOUT_PROOFS, &record);
        if (analysis.finding != FINDING_LIKELY_BLUNDER)
            continue;
        Square played = *analysis_played(&analysis, &record);
        Solution truth = solution_before(&solver, &record, analysis.ply);
        named++;
        blunders += truth.winning.count > 0 && moves_have(&truth.losing, played);
        mended += moves_have(&truth.winning, analysis.better.to[0]);
        assert_in_range(abs(analysis.scores[analysis.ply - 1]), 0, SCORE_WON - 1);
        for (int move = 0; move < analysis.better.count; move++)
            assert_false(moves_have(&analysis.bad, analysis.better.to[move]));
    }
    assert_that(named >= 30 && 10 * blunders >= 8 * named && 10 * mended >= 8 * named,
                "%d named, %d blunders, %d mended", named, blunders, mended);
    solver_close(&solver);
}

TEST(the_same_game_gives_the_same_analysis) {
    Rng rng = rng_seeded(3);
    GameRecord record = random_game(&rng, 12);
    Analysis one = analysis_of(&WITHOUT_PROOFS, &record);
    Analysis other = analysis_of(&WITHOUT_PROOFS, &record);
    assert_int_equal(one.nodes, other.nodes);
    assert_memory_equal(one.scores, other.scores, sizeof one.scores);
}

static const char WALK_INTO_CAPTURE[] = "7|7 9|7 8|7 8|7";

TEST(a_move_is_blamed_by_estimate_where_nothing_can_be_proven) {
    GameRecord record = record_of(opening_of("15 6|7 10|7"), WALK_INTO_CAPTURE);
    Analysis analysis = analysis_of(&WITHOUT_PROOFS, &record);
    assert_int_equal(analysis.finding, FINDING_LIKELY_BLUNDER);
    assert_int_equal(analysis.ply, 3);
    assert_int_equal(analysis.bad.count, 3); /* each step next to the other king */
    assert_true(analysis_makes_a_test(&analysis));
}

TEST(a_given_move_is_never_blamed) {
    GameRecord record = record_of(opening_of("15 6|7 10|7"), WALK_INTO_CAPTURE);
    record.given = 3;
    Analysis analysis = analysis_of(&WITHOUT_PROOFS, &record);
    assert_int_equal(analysis.finding, FINDING_ALWAYS_LOST);
    assert_int_equal(analysis.scores[2], NO_SCORE);
    record.given = record.plies = 2;
    assert_int_equal(analysis_of(&WITHOUT_PROOFS, &record).finding, FINDING_NO_MOVES);
}

TEST(a_fault_is_blamed_unless_the_game_was_hopeless) {
    GameRecord level = record_of(opening_of("15 1|1 15|15"), "2|2 14|14");
    Analysis analysis = analysis_of(&WITHOUT_PROOFS, &level);
    assert_int_equal(analysis.finding, FINDING_LIKELY_FAULT);
    assert_false(analysis_makes_a_test(&analysis));
    GameRecord cornered = record_of(opening_of("15 3|3 6|6"), "2|2 5|5 1|1 4|4");
    assert_int_equal(analysis_of(&WITHOUT_PROOFS, &cornered).finding, FINDING_LIKELY_BLUNDER);
}

static bool count_down(void *polls, const Postmortem *proofs, int64_t nodes) {
    (void)proofs, (void)nodes;
    return --*(int *)polls > 0;
}

TEST(an_analysis_that_is_cancelled_at_any_time_says_so_and_still_fits) {
    GameRecord record = record_of(opening_of("15 6|7 10|7"), WALK_INTO_CAPTURE);
    for (int allowed = 1; allowed < 100; allowed += 3) {
        int polls = allowed;
        Analyst analyst = {2000, 5000, 5000, MEBIBYTE, MEBIBYTE, count_down, &polls};
        Analysis analysis;
        assert_false(analyst_run(&analyst, &record, &analysis));
        assert_true(analysis_fits(&analysis, &record));
        assert_false(finding_is_proven(analysis.finding));
    }
}

TEST_GROUP(analyst, CASE(what_is_called_proven_is_what_the_solver_finds),
           CASE(most_estimates_name_a_move_that_the_solver_condemns),
           CASE(the_same_game_gives_the_same_analysis),
           CASE(a_move_is_blamed_by_estimate_where_nothing_can_be_proven),
           CASE(a_given_move_is_never_blamed), CASE(a_fault_is_blamed_unless_the_game_was_hopeless),
           CASE(an_analysis_that_is_cancelled_at_any_time_says_so_and_still_fits))
