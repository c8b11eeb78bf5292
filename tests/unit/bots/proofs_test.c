#include "bots/engine/proofs.h"
#include "tests/unit/support.h"

/* Keys that differ in one word only, each word in turn. */
static ProofKey key_number(int number) {
    ProofKey key = {{0}};
    key.words[number % 4] = (uint64_t)number + 1;
    return key;
}

TEST(a_key_tells_the_kings_and_the_squares_apart) {
    Bitboard area = bitboard_full(MAX_SIZE), less = area;
    bitboard_remove(&less, square_of("15|15"));
    Square a = square_of("1|1"), b = square_of("15|14");
    ProofKey keys[] = {proof_key(&area, a, b), proof_key(&area, b, a), proof_key(&area, a, a),
                       proof_key(&area, b, b), proof_key(&less, a, b)};
    ProofTable *table = proof_table_new(1 << 16);
    Bounds bounds;
    FOR_ROWS (key, keys) {
        assert_false(proof_table_find(table, key, &bounds));
        proof_table_store(table, key, (Bounds){1, 2}, 1);
        assert_true(proof_table_find(table, key, &bounds));
    }
    proof_table_free(table);
}

TEST(one_crowded_bucket_never_answers_for_another_key) {
    ProofTable *table = proof_table_new(0);
    for (int i = 0; i < 20000; i++) {
        ProofKey key = key_number(i);
        Bounds bounds = {0};
        assert_false(proof_table_find(table, &key, &bounds));
        proof_table_store(table, &key, (Bounds){(uint8_t)i, (uint8_t)(i >> 8)}, 1);
        assert_true(proof_table_find(table, &key, &bounds));
        assert_int_equal(bounds.high << 8 | bounds.low, i);
    }
    proof_table_free(table);
}

TEST(a_dear_proof_outlives_cheap_ones_even_after_a_cheap_update) {
    ProofTable *table = proof_table_new(0);
    ProofKey dear = key_number(0);
    proof_table_store(table, &dear, (Bounds){1, 9}, 1000);
    proof_table_store(table, &dear, (Bounds){4, 9}, 0);
    for (int i = 1; i < 100; i++) {
        ProofKey cheap = key_number(i);
        proof_table_store(table, &cheap, (Bounds){0, 0}, 10);
    }
    Bounds bounds = {0};
    assert_true(proof_table_find(table, &dear, &bounds));
    assert_int_equal(bounds.low, 4);
    proof_table_free(table);
}

TEST_GROUP(proofs, CASE(a_key_tells_the_kings_and_the_squares_apart),
           CASE(one_crowded_bucket_never_answers_for_another_key),
           CASE(a_dear_proof_outlives_cheap_ones_even_after_a_cheap_update))
