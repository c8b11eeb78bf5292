#include "tests/unit/support.h"

#include "bots/engine/search/alphabeta.h"

static uint64_t key_after(const char *opening, const char *moves) {
    GameRecord record = record_of(opening_of(opening), moves);
    Position position = record_position(&record, record.plies);
    return transpositions_key(&position);
}

TEST(the_key_is_of_the_position_and_not_the_way_there) {
    uint64_t key = key_after("8 1|1 8|8", "1|2 7|7 2|1 6|6 2|2");
    assert_true(key == key_after("8 1|1 8|8", "2|1 7|7 1|2 6|6 2|2"));
    assert_true(key != key_after("8 1|1 8|8", "2|1 7|7 2|2 6|6 1|2"));
    assert_true(key_after("8 1|1 8|8", "") != key_after("8 8|8 1|1", ""));
}

TEST(every_square_changes_the_key) {
    Position start = position_start(opening_of("15 1|1 15|15"));
    for (Bitboard left = start.open; !bitboard_is_empty(&left);) {
        Position other = start;
        bitboard_remove(&other.open, bitboard_take_first(&left));
        assert_true(transpositions_key(&other) != transpositions_key(&start));
    }
}

TEST(an_entry_stays_until_another_takes_its_slot) {
    TranspositionTable table = transpositions_new(4);
    assert_null(transpositions_find(&table, 0));
    transpositions_store(&table, (TableEntry){.key = 3, .value = -7});
    transpositions_store(&table, (TableEntry){.key = 4, .value = 8});
    assert_int_equal(transpositions_find(&table, 3)->value, -7);
    assert_null(transpositions_find(&table, 3 + 16));
    transpositions_store(&table, (TableEntry){.key = 3 + 16});
    assert_null(transpositions_find(&table, 3));
    transpositions_free(&table);
}

TEST(nothing_comes_back_however_often_it_is_cleared) {
    TranspositionTable table = transpositions_new(4);
    transpositions_store(&table, (TableEntry){.key = 3});
    for (int i = 0; i < 1000; i++) {
        transpositions_clear(&table);
        assert_null(transpositions_find(&table, 3));
        assert_null(transpositions_find(&table, 0));
    }
    transpositions_free(&table);
}

TEST_GROUP(transpositions, CASE(the_key_is_of_the_position_and_not_the_way_there),
           CASE(every_square_changes_the_key), CASE(an_entry_stays_until_another_takes_its_slot),
           CASE(nothing_comes_back_however_often_it_is_cleared))
