#include "bots/engine/proofs.h"
#include "tests/unit/support.h"

/* Keys that differ in one word only, each word in turn. */
static ProofKey key_number(const ProofTable *table, int number) {
    Bitboard area = {{0}};
    area.words[number % 4] = (uint64_t)number + 1;
    return proof_key(table, &area, 0, 0);
}

TEST(a_key_tells_the_kings_and_the_squares_apart) {
    Bitboard area = bitboard_full(MAX_SIZE), less = area;
    bitboard_remove(&less, square_of("15|15"));
    Square a = square_of("1|1"), b = square_of("15|14");
    ProofTable *table = proof_table_new(1 << 16, 0);
    ProofKey keys[] = {proof_key(table, &area, a, b), proof_key(table, &area, b, a),
                       proof_key(table, &area, a, a), proof_key(table, &area, b, b),
                       proof_key(table, &less, a, b)};
    Bounds bounds;
    FOR_ROWS (key, keys) {
        assert_false(proof_table_find(table, *key, &bounds));
        proof_table_store(table, *key, (Bounds){1, 2}, 1);
        assert_true(proof_table_find(table, *key, &bounds));
    }
    proof_table_free(table);
}

TEST(one_crowded_bucket_never_answers_for_another_key) {
    ProofTable *table = proof_table_new(0, 0);
    for (int i = 0; i < 20000; i++) {
        ProofKey key = key_number(table, i);
        Bounds bounds = {0};
        assert_false(proof_table_find(table, key, &bounds));
        proof_table_store(table, key, (Bounds){(uint8_t)i, (uint8_t)(i >> 8)}, 1);
        assert_true(proof_table_find(table, key, &bounds));
        assert_int_equal(bounds.high << 8 | bounds.low, i);
    }
    proof_table_free(table);
}

TEST(a_dear_proof_outlives_cheap_ones_even_after_a_cheap_update) {
    ProofTable *table = proof_table_new(0, 0);
    ProofKey dear = key_number(table, 0);
    proof_table_store(table, dear, (Bounds){1, 9}, 1000);
    proof_table_store(table, dear, (Bounds){4, 9}, 0);
    for (int i = 1; i < 100; i++) {
        ProofKey cheap = key_number(table, i);
        proof_table_store(table, cheap, (Bounds){0, 0}, 10);
    }
    Bounds bounds = {0};
    assert_true(proof_table_find(table, dear, &bounds));
    assert_int_equal(bounds.low, 4);
    proof_table_free(table);
}

TEST(growing_loses_nothing_and_stops_at_the_limit) {
    enum { ENTRIES = 3000, MOST_ENTRIES = 1000000 };
    ProofTable *table = proof_table_new((size_t)16 * MOST_ENTRIES, 0);
    bool is_kept[ENTRIES];
    Bounds bounds = {0};
    for (int i = 0; i < ENTRIES; i++)
        proof_table_store(table, key_number(table, i), (Bounds){(uint8_t)i, (uint8_t)(i >> 8)}, i);
    for (int i = 0; i < ENTRIES; i++)
        is_kept[i] = proof_table_find(table, key_number(table, i), &bounds);
    for (int64_t room = 20000; room < INT64_C(3) * MOST_ENTRIES; room *= 3) {
        assert_true(proof_table_grow(table, room) == (room <= MOST_ENTRIES));
        int kept = 0;
        for (int i = 0; i < ENTRIES; i++) {
            assert_true(proof_table_find(table, key_number(table, i), &bounds) == is_kept[i]);
            assert_true(!is_kept[i] || (bounds.high << 8 | bounds.low) == i);
            kept += is_kept[i];
        }
        assert_true(kept > ENTRIES * 9 / 10);
    }
    proof_table_free(table);
}

TEST(another_seed_gives_other_keys) {
    ProofTable *tables[] = {proof_table_new(0, 0), proof_table_new(0, 1)};
    for (int word = 0; word < 2; word++)
        assert_true(key_number(tables[0], 5).words[word] != key_number(tables[1], 5).words[word]);
    FOR_ROWS (table, tables)
        proof_table_free(*table);
}

TEST_GROUP(proofs, CASE(growing_loses_nothing_and_stops_at_the_limit),
           CASE(another_seed_gives_other_keys), CASE(a_key_tells_the_kings_and_the_squares_apart),
           CASE(one_crowded_bucket_never_answers_for_another_key),
           CASE(a_dear_proof_outlives_cheap_ones_even_after_a_cheap_update))
