#include "bots/engine/solver/order.h"
#include "tests/unit/bots/drawing.h"

static Square move_of(const Node *child) {
    return position_waiter(&child->position);
}

static Bitboard moves_of(const Children *children) {
    Bitboard moves = {{0}};
    for (int i = 0; i < children->count; i++) {
        assert_true(i == 0 || children->items[i - 1].promise >= children->items[i].promise);
        bitboard_add(&moves, move_of(&children->items[i]));
    }
    return moves;
}

TEST(a_survey_forgets_what_no_king_can_reach) {
    Solver solver = solver_open(0);
    Node node = order_survey(&solver, position_drawn("A...B ##### ..... ..... ....."));
    Position bare = position_drawn("A...B ##### ##### ##### #####");
    assert_memory_equal(&node.position.open, &bare.open, sizeof bare.open);
    assert_int_equal(node.room, 3);
    assert_false(node.is_sealed);
    assert_true(order_survey(&solver, position_drawn("A.#.B ##### ..... ..... .....")).is_sealed);
    solver_close(&solver);
}

TEST(the_move_that_shuts_the_opponent_in_comes_first) {
    Solver solver = solver_open(0);
    Position position = position_drawn("..... ..A.. ##.## ##.## ##..B");
    Children children;
    order_expand(&solver, &position, &children);
    assert_int_equal(children.count, 6);
    assert_int_equal(move_of(&children.items[0]), square_of("3|3"));
    solver_close(&solver);
}

TEST(ordering_keeps_every_safe_move_and_no_other) {
    Rng rng = rng_seeded(3);
    Solver solver = solver_open(0);
    for (int i = 0; i < 200; i++) {
        Position position = position_start(any_opening(&rng));
        Moves safe = kit_safe_moves(&position);
        Bitboard expected = {{0}};
        for (int move = 0; move < safe.count; move++)
            bitboard_add(&expected, safe.to[move]);
        Children children;
        order_expand(&solver, &position, &children);
        order_refine(&solver, 20 + i % 15, &children);
        Bitboard moves = moves_of(&children);
        assert_memory_equal(&moves, &expected, sizeof expected);
    }
    solver_close(&solver);
}

TEST_GROUP(solver_order, CASE(a_survey_forgets_what_no_king_can_reach),
           CASE(the_move_that_shuts_the_opponent_in_comes_first),
           CASE(ordering_keeps_every_safe_move_and_no_other))
