#include "tests/unit/support.h"

/* Stored seeds and fingerprints are made of these, so they may never change. */
TEST(hashes_and_draws_keep_their_values) {
    assert_int_equal(hash_number(0, 0), 0xE220A8397B1DCDAF); /* SplitMix64's first output */
    assert_int_equal(hash_number(1, 2), 0x07DF9F78C20BF9A6);
    assert_int_equal(hash_string(0, "Zoë"), 0x697109A5031C65F5);
    Rng rng = rng_seeded(42);
    assert_int_equal(rng_next(&rng), 0xB51444F3A8CB748E);
    assert_int_equal(rng_below(&rng, 1000), 270);
}

TEST(where_one_string_ends_changes_the_hash) {
    assert_int_not_equal(hash_string(hash_string(0, "ab"), "c"),
                         hash_string(hash_string(0, "a"), "bc"));
}

TEST(draws_are_even) {
    enum { BINS = 7, EACH = 10000 };
    int whole[BINS] = {0}, fractions[BINS] = {0};
    Rng rng = rng_seeded(1);
    for (int i = 0; i < BINS * EACH; i++) {
        whole[rng_below(&rng, BINS)]++;
        fractions[(int)(rng_fraction(&rng) * BINS)]++;
    }
    for (int bin = 0; bin < BINS; bin++) {
        assert_near(whole[bin], EACH, 400);
        assert_near(fractions[bin], EACH, 400);
    }
}

TEST_GROUP(rng, CASE(hashes_and_draws_keep_their_values),
           CASE(where_one_string_ends_changes_the_hash), CASE(draws_are_even))
