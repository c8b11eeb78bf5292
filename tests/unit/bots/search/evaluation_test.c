#include "tests/unit/support.h"

#include "bots/engine/search/evaluation.h"

static Terms terms_of(const Position *position) {
    return evaluation_terms(position, kit_best(), &(Budget){UNLIMITED});
}

static Position with_only_open(const char *opening, const char *squares) {
    GameRecord list = record_of(opening_of(opening), squares);
    Position position = position_start(list.opening);
    position.open = (Bitboard){{0}};
    for (int i = 0; i < list.plies; i++)
        bitboard_add(&position.open, list.moves[i]);
    return position;
}

TEST(opposite_corners_are_level) {
    Position position = position_start(opening_of("8 1|1 8|8"));
    Terms terms = terms_of(&position), expected = {{[TERM_TIES] = 8}};
    assert_memory_equal(&terms, &expected, sizeof terms);
}

TEST(the_centre_leads_the_corner_and_counts_for_less_later) {
    Position position = position_start(opening_of("9 5|5 1|1"));
    Terms early = terms_of(&position);
    assert_int_equal(early.of[TERM_MOBILITY], 8 - 3);
    assert_int_equal(early.of[TERM_CENTRE], 80);
    assert_true(early.of[TERM_TERRITORY] > 50);
    position.plies = 41;
    Terms late = terms_of(&position);
    assert_int_equal(late.of[TERM_TERRITORY], -early.of[TERM_TERRITORY]);
    assert_int_equal(late.of[TERM_CENTRE], -39);
}

TEST(only_one_of_two_chambers_can_be_filled) {
    Position position = with_only_open("8 3|1 1|8", "1|1 2|1 4|1 5|1 2|8 3|8 4|8");
    Terms terms = terms_of(&position);
    assert_int_equal(terms.of[TERM_TERRITORY], 1);
    assert_int_equal(terms.of[TERM_CHAMBERS], -2);
    assert_int_equal(terms.of[TERM_SEALED], -1);
}

TEST(a_block_has_room_and_a_corridor_has_none) {
    Position position =
        with_only_open("8 1|3 8|1", "1|4 2|4 3|4 1|5 2|5 3|5 8|2 8|3 8|4 8|5 8|6 7|6");
    assert_int_equal(terms_of(&position).of[TERM_TERRITORY], 0);
    assert_int_equal(terms_of(&position).of[TERM_ROOM], 2);
}

TEST(a_sealed_mover_needs_the_longer_walk) {
    Position level = with_only_open("8 1|1 1|8", "2|1 2|8");
    Position ahead = with_only_open("8 1|1 1|8", "2|1 3|1 2|8");
    assert_int_equal(terms_of(&level).of[TERM_SEALED], -1);
    assert_int_equal(terms_of(&ahead).of[TERM_SEALED], 1);
}

TEST(each_term_has_its_own_weight) {
    static const double WEIGHTS[TERMS] = {1000000, 100000, 10000, 1000, 100, 10, 0.5};
    assert_int_equal(evaluation_weigh(&(Terms){{1, 2, 3, 4, 5, 6, 14}}, WEIGHTS), 1234567);
    assert_int_equal(weights_count(EVALUATION_WEIGHTS), TERMS);
}

TEST_GROUP(evaluation, CASE(opposite_corners_are_level),
           CASE(the_centre_leads_the_corner_and_counts_for_less_later),
           CASE(only_one_of_two_chambers_can_be_filled), CASE(a_sealed_mover_needs_the_longer_walk),
           CASE(a_block_has_room_and_a_corridor_has_none), CASE(each_term_has_its_own_weight))
