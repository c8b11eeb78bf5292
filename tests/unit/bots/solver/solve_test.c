#include "bots/engine/solver/solve.h"
#include "tests/unit/bots/boards.h"
#include "tests/unit/bots/drawing.h"

enum { MEBIBYTE = 1 << 20 };

static void check_solution(Position position, const Solution *solution) {
    Moves legal = position_moves(&position);
    assert_int_equal(solution->winning.count + solution->losing.count, legal.count);
    for (int i = 0; i < legal.count; i++) {
        bool wins = !boards_is_won(position_after(position, legal.to[i]));
        assert_true(is_among(wins ? solution->winning : solution->losing, legal.to[i]));
    }
}

TEST(every_move_agrees_with_exhaustive_search) {
    Rng rng = rng_seeded(1);
    Solver solver = solver_open(MEBIBYTE);
    for (int i = 0; i < 1000; i++) {
        Position position = boards_cramped(&rng, i % 16);
        Solution solution;
        solve_position(&solver, &position, &solution);
        check_solution(position, &solution);
    }
    solver_close(&solver);
}

TEST(every_opening_of_4x4_agrees_so_mirrors_do) {
    Solver solver = solver_open(MEBIBYTE);
    for (int a = 0; a < 16; a++) {
        for (int b = (a + 1) % 16; b != a; b = (b + 1) % 16) {
            Position position = position_start(
                (Opening){4, {square_at(a % 4 + 1, a / 4 + 1), square_at(b % 4 + 1, b / 4 + 1)}});
            Solution solution;
            solve_position(&solver, &position, &solution);
            check_solution(position, &solution);
        }
    }
    solver_close(&solver);
}

TEST(the_recorded_endgames_are_all_right) {
    cJSON *endgames = data_lines("endgames.jsonl");
    Solver solver = solver_open(8 * (size_t)MEBIBYTE);
    assert_int_equal(cJSON_GetArraySize(endgames), 114);
    for (const cJSON *endgame = endgames->child; endgame; endgame = endgame->next) {
        GameRecord record = record_from_json(endgame);
        Position position = record_position(&record, record.plies);
        Solution solution;
        solve_position(&solver, &position, &solution);
        const cJSON *winning = cJSON_GetObjectItem(endgame, "winning");
        bool agrees = solution.winning.count == cJSON_GetArraySize(winning);
        for (const cJSON *move = winning->child; move; move = move->next)
            agrees = agrees && is_among(solution.winning, square_of(move->valuestring));
        assert_that(agrees, "after %s", string_at(endgame, "moves"));
    }
    solver_close(&solver);
    cJSON_Delete(endgames);
}

static bool count_down(void *polls_left) {
    return (*(int *)polls_left)-- > 0;
}

TEST(a_cancelled_search_keeps_what_it_has_proven) {
    int polls = 30;
    Solver solver = solver_open(MEBIBYTE);
    solver.budget = (Budget){.may_go_on = count_down, .context = &polls};
    Position position = position_start(opening_of("15 7|7 9|7"));
    Solution solution;
    solve_position(&solver, &position, &solution);
    assert_int_equal(solution_value(&solution), VALUE_UNKNOWN);
    assert_owned_string(moves_text(solution.unproven), "6|6 6|7 6|8 7|6 7|8");
    assert_owned_string(moves_text(solution.losing), "8|6 8|7 8|8");
    solver_close(&solver);
}

/* Mostly safe moves. One game in three is cut short, as by a fault. */
static GameRecord random_game(Rng *rng) {
    GameRecord record = {.opening = {4, {square_at(1, 1 + rng_below(rng, 4)), square_at(4, 4)}}};
    int last_ply = rng_below(rng, 3) ? MAX_PLIES : 1 + rng_below(rng, 6);
    while (record.plies < last_ply) {
        Position position = record_position(&record, record.plies);
        Moves legal = position_moves(&position), safe = kit_safe_moves(&position);
        Moves *moves = safe.count && rng_below(rng, 8) ? &safe : &legal;
        if (legal.count == 0)
            break;
        record.moves[record.plies++] = moves->to[rng_below(rng, moves->count)];
    }
    return record;
}

TEST(a_game_is_thrown_on_the_losers_last_won_turn) {
    Rng rng = rng_seeded(2);
    Solver solver = solver_open(MEBIBYTE);
    for (int i = 0; i < 300; i++) {
        GameRecord record = random_game(&rng);
        int ply = record.plies + 1;
        while (ply > 0 && !boards_is_won(record_position(&record, ply - 1)))
            ply -= 2;
        Postmortem postmortem;
        solve_game(&solver, &record, &postmortem);
        assert_int_equal(postmortem.thrown_at, GREATER(ply, 0));
        assert_int_equal(postmortem.lost_from, ply > record.plies ? 0 : ply + 2);
        assert_int_equal(postmortem.unknown_at, 0);
        if (ply > 0)
            check_solution(record_position(&record, ply - 1), &postmortem.solution);
    }
    solver_close(&solver);
}

TEST(a_cancelled_postmortem_says_how_far_it_got) {
    int polls = 2;
    Solver solver = solver_open(MEBIBYTE);
    solver.budget = (Budget){.may_go_on = count_down, .context = &polls};
    GameRecord record = record_of(opening_of("15 7|7 9|7"), "8|7 8|7");
    Postmortem postmortem;
    solve_game(&solver, &record, &postmortem);
    assert_int_equal(postmortem.thrown_at, 0);
    assert_int_equal(postmortem.lost_from, 3);
    assert_int_equal(postmortem.unknown_at, 1);
    solver_close(&solver);
}

TEST_GROUP(solver_solve, CASE(every_move_agrees_with_exhaustive_search),
           CASE(every_opening_of_4x4_agrees_so_mirrors_do),
           CASE(the_recorded_endgames_are_all_right),
           CASE(a_cancelled_search_keeps_what_it_has_proven),
           CASE(a_game_is_thrown_on_the_losers_last_won_turn),
           CASE(a_cancelled_postmortem_says_how_far_it_got))
