#include "tests/unit/support.h"

#include "bots/engine/solver/solver.h"
#include "bots/engine/solver/split.h"
#include "bots/engine/solver/wall.h"
#include "tests/unit/bots/boards.h"
#include "tests/unit/bots/drawing.h"

enum { MEBIBYTE = 1 << 20 };

static Solver solver_of(size_t bytes) {
    return solver_open((SolverSetup){bytes});
}

static Racer racer_of(Solver *solver) {
    return (Racer){solver->crew->kit, solver->crew->table, &solver->budget};
}

static bool can_walk(Solver *solver, const Bitboard *open, Square from, int steps) {
    Racer racer = racer_of(solver);
    return path_exists(&racer, open, from, steps);
}

static bool wins_race(Solver *solver, const Position *position) {
    Racer racer = racer_of(solver);
    return race_is_won(&racer, position);
}

TEST(paths_agree_with_exhaustive_search_in_any_order_of_asking) {
    Rng rng = rng_seeded(1);
    Solver solver = solver_of(MEBIBYTE);
    for (int i = 0; i < 1500; i++) {
        Position position = boards_cramped(&rng, 4 + i % 8);
        Square from = position_mover(&position);
        int longest = boards_longest_walk(position.open, from);
        for (int ask = 0; ask < 6; ask++) {
            int steps = longest - 2 + rng_below(&rng, 6);
            assert_that(can_walk(&solver, &position.open, from, steps) == (steps <= longest),
                        "position %d: %d steps, where the longest is %d", i, steps, longest);
        }
    }
    solver_close(&solver);
}

TEST(an_interrupted_walk_leaves_no_false_bound) {
    Rng rng = rng_seeded(2);
    Solver solver = solver_of(MEBIBYTE);
    for (int i = 0; i < 1000; i++) {
        Position position = boards_cramped(&rng, 10);
        Square from = position_mover(&position);
        int longest = boards_longest_walk(position.open, from);
        budget_renew(&solver.budget, 2);
        can_walk(&solver, &position.open, from, longest);
        budget_renew(&solver.budget, UNLIMITED);
        assert_true(can_walk(&solver, &position.open, from, longest));
    }
    solver_close(&solver);
}

TEST(the_longer_path_wins_and_the_mover_loses_a_tie) {
    static const struct {
        const char *board;
        bool is_won;
    } RACES[] = {
        {"A...# ##### B..## ##### #####", true},
        {"A..## ##### B..## ##### #####", false},
        {"A#### ##### B#### ##### #####", false},
        {"A.### ##### B#### ##### #####", true},
        /* More squares, but only one arm can be walked. */
        {"..A.. ##### B..## ##### #####", false},
        {"A...# ##### ..B.. ##### #####", true},
    };
    Solver solver = solver_of(MEBIBYTE);
    FOR_ROWS (race, RACES) {
        Position position = position_drawn(race->board);
        assert_that(wins_race(&solver, &position) == race->is_won, "%s", race->board);
    }
    solver_close(&solver);
}

TEST(the_halves_of_the_largest_board_are_decided_by_one_square) {
    Position position = position_start(opening_from_corners(MAX_SIZE));
    for (int y = 1; y <= MAX_SIZE; y++)
        bitboard_remove(&position.open, square_at(8, y));
    Solver solver = solver_of(MEBIBYTE);
    assert_false(wins_race(&solver, &position));
    bitboard_remove(&position.open, square_of("12|7"));
    assert_true(wins_race(&solver, &position));
    solver_close(&solver);
}

static Value naive_value(Position position) {
    return boards_is_won(position) ? VALUE_WIN : VALUE_LOSS;
}

static void check_against_naive(Solver solver, uint64_t seed) {
    Rng rng = rng_seeded(seed);
    for (int i = 0; i < 1500; i++) {
        Position position = boards_cramped(&rng, i % 19);
        assert_that(solver_value(&solver, &position) == naive_value(position), "position %d", i);
    }
    solver_close(&solver);
}

TEST(values_agree_with_exhaustive_search) {
    check_against_naive(solver_of(MEBIBYTE), 1);
}

TEST(values_agree_with_the_smallest_table_and_the_portable_kit) {
    check_against_naive(solver_open((SolverSetup){.kit = &KIT_PORTABLE}), 2);
}

TEST(a_wall_never_proves_a_win_that_is_not_one) {
    Rng rng = rng_seeded(4);
    Solver solver = solver_of(MEBIBYTE);
    Racer racers[] = {racer_of(&solver), {&KIT_PORTABLE, solver.crew->table, &solver.budget}};
    int proofs = 0;
    for (int i = 0; i < 6000; i++) {
        Position position = boards_patch(&rng, 5 + i % 3, 6 + i % 15);
        if (kit_is_sealed(kit_best(), &position))
            continue;
        bool wins = wall_wins(&racers[0], &position);
        assert_true(wins == wall_wins(&racers[1], &position));
        assert_that(!wins || boards_is_won(position), "position %d", i);
        proofs += wins;
    }
    assert_true(proofs > 500);
    solver_close(&solver);
}

TEST(a_wall_needs_both_safe_steps_and_more_room) {
    static const struct {
        const char *board;
        bool wins;
    } WALLS[] = {
        {"....... ....... ....... ....... A...... ####... ###...B", false},
        {"....... ....... ....... ....... ..A.... ###.### ###...B", true},
        /* The same, but the other king is at the door. */
        {"....... ....... ....... ....... A...... ###.### ###B...", false},
        {"##..### ##A.### ###.### ###.... ....... ....... ......B", false},
    };
    Solver solver = solver_of(MEBIBYTE);
    Racer racer = racer_of(&solver);
    FOR_ROWS (row, WALLS) {
        Position position = position_drawn(row->board);
        assert_that(wall_wins(&racer, &position) == row->wins, "%s", row->board);
    }
    solver_close(&solver);
}

/* Slow and plain, though it remembers: no wall, race, mirror or proof number. */
static bool wins_by_minimax(ProofTable *table, Position position) {
    Node node = node_survey(kit_best(), table, position);
    ProofKey key = proof_key(table, &node.position.open, position_mover(&position),
                             position_waiter(&position));
    Bounds known;
    if (proof_table_find(table, key, &known))
        return known.low;
    Moves safe = kit_safe_moves(&position);
    bool wins = false;
    for (int i = 0; i < safe.count && !wins; i++)
        wins = !wins_by_minimax(table, position_after(node.position, safe.to[i]));
    proof_table_store(table, key, (Bounds){wins, wins}, 1);
    return wins;
}

/* With more room than the exhaustive search can take, since proof numbers begin only there. */
TEST(proof_numbers_agree_with_minimax_however_often_they_are_paused) {
    Rng rng = rng_seeded(8);
    Solver solver = solver_of(MEBIBYTE);
    ProofTable *table = proof_table_new(16 * (size_t)MEBIBYTE, 9);
    proof_table_grow(table, INT64_MAX);
    int wins = 0, positions = 60;
    for (int i = 0; i < positions; i++) {
        Position position = boards_patch(&rng, 6, 22 + i % 4);
        Value value = VALUE_UNKNOWN;
        for (int64_t nodes = i % 2 ? 1 : UNLIMITED / 2; value == VALUE_UNKNOWN; nodes++) {
            budget_renew(&solver.budget, nodes);
            value = solver_value(&solver, &position);
        }
        assert_that((value == VALUE_WIN) == wins_by_minimax(table, position), "position %d", i);
        wins += value == VALUE_WIN;
    }
    assert_in_range(wins, 10, positions - 10);
    proof_table_free(table);
    solver_close(&solver);
}

/* Large enough for the threads to share the work, and too large for an exhaustive search. */
TEST(neither_threads_nor_seed_nor_memory_change_a_value) {
    static const SolverSetup SETUPS[] = {
        {MEBIBYTE, 2}, {4096, 5, 1}, {64 * (size_t)MEBIBYTE, 3, 2}};
    Rng rng = rng_seeded(5);
    for (int i = 0; i < 12; i++) {
        Position position = boards_patch(&rng, 6, 28 + i % 6);
        Solver alone = solver_of(MEBIBYTE);
        Solution expected, solution;
        solver_solve(&alone, &position, &expected);
        solver_close(&alone);
        FOR_ROWS (setup, SETUPS) {
            Solver solver = solver_open(*setup);
            solver_solve(&solver, &position, &solution);
            solver_close(&solver);
            char *winning = moves_text(expected.winning);
            assert_true(solution_is_complete(&solution));
            assert_owned_string(moves_text(solution.winning), winning);
            free(winning);
        }
    }
}

/* With one table, each shard sees the proofs of the last, as when their files are joined. */
TEST(shards_in_rounds_leave_no_line_and_prove_true_values) {
    enum { SHARDS = 3 };
    Rng rng = rng_seeded(6);
    int lines = 0;
    for (int i = 0; i < 30; i++) {
        Position position = boards_patch(&rng, 5, 17);
        Solver solver = solver_of(MEBIBYTE);
        for (int turn = 0, left = 1; left > 0; turn++) {
            SolverShard shard = {turn % SHARDS + 1, SHARDS};
            split_solve(&solver, &position, &shard);
            FOR_EACH (const SolvedLine, line, &shard.lines) {
                Position end = position;
                for (int ply = 0; ply < line->plies; ply++)
                    end = position_after(end, line->moves[ply]);
                assert_int_equal(line->value, naive_value(end));
            }
            lines += shard.lines.count;
            left = shard.lines_in_all;
            free(shard.lines.items);
            assert_true(turn < 200);
        }
        solver_close(&solver);
    }
    assert_true(lines > 100);
}

TEST(a_search_that_is_paused_again_and_again_ends_right) {
    Rng rng = rng_seeded(3);
    Solver solver = solver_of(MEBIBYTE);
    int pauses = 0;
    for (int i = 0; i < 500; i++) {
        Position position = boards_cramped(&rng, 16);
        Value value = VALUE_UNKNOWN;
        for (int64_t nodes = 1; value == VALUE_UNKNOWN; nodes++) {
            budget_renew(&solver.budget, nodes);
            value = solver_value(&solver, &position);
            pauses += value == VALUE_UNKNOWN;
        }
        assert_that(value == naive_value(position), "position %d", i);
    }
    assert_true(pauses > 500);
    solver_close(&solver);
}

TEST(the_first_mover_wins_from_the_corners_of_6x6_and_of_nothing_smaller) {
    Solver solver = solver_of(8 * (size_t)MEBIBYTE);
    for (int size = SOLVER_MIN_SIZE; size <= 6; size++) {
        Position position = position_start(opening_from_corners(size));
        assert_int_equal(solver_value(&solver, &position), size == 6 ? VALUE_WIN : VALUE_LOSS);
    }
    solver_close(&solver);
}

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
    Solver solver = solver_of(MEBIBYTE);
    for (int i = 0; i < 1000; i++) {
        Position position = boards_cramped(&rng, i % 16);
        Solution solution;
        solver_solve(&solver, &position, &solution);
        check_solution(position, &solution);
    }
    solver_close(&solver);
}

TEST(every_opening_of_4x4_agrees_so_mirrors_do) {
    Solver solver = solver_of(MEBIBYTE);
    for (int a = 0; a < 16; a++) {
        for (int b = (a + 1) % 16; b != a; b = (b + 1) % 16) {
            Position position = position_start(
                (Opening){4, {square_at(a % 4 + 1, a / 4 + 1), square_at(b % 4 + 1, b / 4 + 1)}});
            Solution solution;
            solver_solve(&solver, &position, &solution);
            check_solution(position, &solution);
        }
    }
    solver_close(&solver);
}

TEST(the_recorded_endgames_are_all_right) {
    cJSON *endgames = data_lines("endgames.jsonl");
    Solver solver = solver_of(8 * (size_t)MEBIBYTE);
    assert_int_equal(cJSON_GetArraySize(endgames), 114);
    for (const cJSON *endgame = endgames->child; endgame; endgame = endgame->next) {
        GameRecord record = record_from_json(endgame);
        Position position = record_position(&record, record.plies);
        Solution solution;
        solver_solve(&solver, &position, &solution);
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
    int polls = 120000 / NODES_BETWEEN_POLLS;
    Solver solver = solver_of(MEBIBYTE);
    solver.budget = (Budget){UNLIMITED, count_down, &polls};
    Position position = position_start(opening_of("15 7|7 9|7"));
    Solution solution;
    solver_solve(&solver, &position, &solution);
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
    Solver solver = solver_of(MEBIBYTE);
    for (int i = 0; i < 300; i++) {
        GameRecord record = random_game(&rng);
        int ply = record.plies + 1;
        while (ply > 0 && !boards_is_won(record_position(&record, ply - 1)))
            ply -= 2;
        Postmortem postmortem;
        solver_analyse(&solver, &record, &postmortem);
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
    Solver solver = solver_of(MEBIBYTE);
    solver.budget = (Budget){UNLIMITED, count_down, &polls};
    GameRecord record = record_of(opening_of("15 7|7 9|7"), "8|7 8|7");
    Postmortem postmortem;
    solver_analyse(&solver, &record, &postmortem);
    assert_int_equal(postmortem.thrown_at, 0);
    assert_int_equal(postmortem.lost_from, 3);
    assert_int_equal(postmortem.unknown_at, 1);
    solver_close(&solver);
}

TEST_GROUP(solver, CASE(paths_agree_with_exhaustive_search_in_any_order_of_asking),
           CASE(an_interrupted_walk_leaves_no_false_bound),
           CASE(the_longer_path_wins_and_the_mover_loses_a_tie),
           CASE(the_halves_of_the_largest_board_are_decided_by_one_square),
           CASE(values_agree_with_exhaustive_search),
           CASE(values_agree_with_the_smallest_table_and_the_portable_kit),
           CASE(a_wall_never_proves_a_win_that_is_not_one),
           CASE(a_wall_needs_both_safe_steps_and_more_room),
           CASE(proof_numbers_agree_with_minimax_however_often_they_are_paused),
           CASE(neither_threads_nor_seed_nor_memory_change_a_value),
           CASE(shards_in_rounds_leave_no_line_and_prove_true_values),
           CASE(a_search_that_is_paused_again_and_again_ends_right),
           CASE(the_first_mover_wins_from_the_corners_of_6x6_and_of_nothing_smaller),
           CASE(every_move_agrees_with_exhaustive_search),
           CASE(every_opening_of_4x4_agrees_so_mirrors_do),
           CASE(the_recorded_endgames_are_all_right),
           CASE(a_cancelled_search_keeps_what_it_has_proven),
           CASE(a_game_is_thrown_on_the_losers_last_won_turn),
           CASE(a_cancelled_postmortem_says_how_far_it_got))
