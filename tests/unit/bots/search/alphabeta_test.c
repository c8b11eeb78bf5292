#include "tests/unit/support.h"

#include "bots/engine/search/alphabeta.h"
#include "tests/unit/bots/boards.h"

static const double WEIGHTS[TERMS] = {100, 10, 50, 25, 5, 100, 500};

static AlphaBeta search_with(TranspositionTable *table, int64_t nodes) {
    return (AlphaBeta){kit_best(), WEIGHTS, table, {nodes}};
}

static int guess(const Position *position) {
    Terms terms = evaluation_terms(position, kit_best(), &(Budget){UNLIMITED});
    return evaluation_weigh(&terms, WEIGHTS);
}

static int minimax(const Position *position, int depth);

static int best_of_moves(const Position *position, int depth) {
    Moves moves = kit_safe_moves(position);
    int best = VALUE_LOST;
    for (int i = 0; i < moves.count; i++) {
        Position next = position_after(*position, moves.to[i]);
        int value = -minimax(&next, depth - 1);
        best = GREATER(best, value);
    }
    return best;
}

/* The same tree, with every branch of it visited. */
static int minimax(const Position *position, int depth) {
    if (depth == 0)
        return kit_safe_moves(position).count ? guess(position) : VALUE_LOST;
    if (depth == 1 || !kit_is_sealed(kit_best(), position))
        return best_of_moves(position, depth);
    RaceResult result = race_judge(position, race_allowance(depth), &(Budget){UNLIMITED});
    return result == RACE_UNDECIDED ? guess(position) : result * VALUE_WON;
}

TEST(it_agrees_with_minimax_with_any_table_or_none) {
    TranspositionTable tiny = transpositions_new(3), ample = transpositions_new(14);
    TranspositionTable *tables[] = {NULL, &tiny, &ample};
    for (uint64_t seed = 0; seed < 60; seed++) {
        Rng rng = rng_seeded(seed);
        Position position = boards_patch(&rng, 7, 26);
        for (int depth = 0; depth <= 8; depth++) {
            int expected = minimax(&position, depth);
            FOR_ROWS (table, tables) {
                AlphaBeta search = search_with(*table, UNLIMITED);
                /* A window that misses leaves bounds in the table, which must not mislead. */
                int alpha = rng_below(&rng, 1000) - 500;
                int bound = alphabeta_value(&search, &position, depth, alpha, alpha + 1);
                assert_true(bound <= alpha ? expected <= bound : expected >= bound);
                assert_int_equal(alphabeta_value(&search, &position, depth, VALUE_LOST, VALUE_WON),
                                 expected);
            }
        }
    }
    transpositions_free(&tiny);
    transpositions_free(&ample);
}

TEST(deepening_picks_a_move_that_minimax_would) {
    TranspositionTable table = transpositions_new(12);
    for (uint64_t seed = 0; seed < 60; seed++) {
        Rng rng = rng_seeded(seed);
        Position position = boards_scattered(&rng, 0.7);
        if (kit_safe_moves(&position).count == 0)
            continue;
        AlphaBeta search = search_with(&table, UNLIMITED);
        Choice choice = alphabeta_deepen(&search, &position, 4);
        Position next = position_after(position, choice.move);
        assert_true(choice.depth == 4 || abs(choice.value) == VALUE_WON);
        assert_int_equal(choice.value, best_of_moves(&position, choice.depth));
        assert_int_equal(choice.value, -minimax(&next, choice.depth - 1));
    }
    transpositions_free(&table);
}

TEST(an_endgame_is_exact_even_after_searches_that_were_broken_off) {
    TranspositionTable table = transpositions_new(12);
    for (uint64_t seed = 0; seed < 300; seed++) {
        Rng rng = rng_seeded(seed);
        Position position = boards_patch(&rng, 6, 20);
        if (kit_safe_moves(&position).count == 0)
            continue;
        for (int nodes = 1; nodes < 300; nodes *= 3) {
            AlphaBeta hasty = search_with(&table, nodes);
            alphabeta_deepen(&hasty, &position, MAX_PLIES);
        }
        AlphaBeta search = search_with(&table, UNLIMITED);
        Choice choice = alphabeta_deepen(&search, &position, MAX_PLIES);
        Position next = position_after(position, choice.move);
        assert_int_equal(choice.value, boards_is_won(position) ? VALUE_WON : VALUE_LOST);
        assert_int_equal(choice.value, boards_is_won(next) ? VALUE_LOST : VALUE_WON);
    }
    transpositions_free(&table);
}

TEST(the_table_saves_nodes) {
    Position position = position_start(opening_of("9 2|3 8|6"));
    TranspositionTable table = transpositions_new(14);
    AlphaBeta with = search_with(&table, UNLIMITED), without = search_with(NULL, UNLIMITED);
    alphabeta_deepen(&with, &position, 9);
    alphabeta_deepen(&without, &position, 9);
    assert_true(with.positions < without.positions * 3 / 4);
    transpositions_free(&table);
}

TEST(a_budget_is_kept_and_goes_deeper_with_fewer_squares) {
    Rng rng = rng_seeded(1);
    Position wide = position_start(opening_of("15 4|4 12|12")), narrow = boards_patch(&rng, 8, 40);
    AlphaBeta early = search_with(NULL, 5000), late = early;
    int early_depth = alphabeta_deepen(&early, &wide, MAX_PLIES).depth;
    assert_true(alphabeta_deepen(&late, &narrow, MAX_PLIES).depth > early_depth);
    assert_in_range(early.budget.nodes, 5000, 5010);
    assert_false(early.budget.is_cancelled);
}

TEST_GROUP(alphabeta, CASE(it_agrees_with_minimax_with_any_table_or_none),
           CASE(deepening_picks_a_move_that_minimax_would),
           CASE(an_endgame_is_exact_even_after_searches_that_were_broken_off),
           CASE(the_table_saves_nodes), CASE(a_budget_is_kept_and_goes_deeper_with_fewer_squares))
