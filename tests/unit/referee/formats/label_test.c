#include "tests/unit/support.h"

#include "referee/formats/label.h"

TEST(only_a_long_hash_is_shortened) {
    static const char *const ROWS[][2] = {
        {NULL, "a"},
        {"3f2c1ab90d44", "a@3f2c1ab"},
        {"3f2c1ab90d443f2c1ab90d443f2c1ab90d44beef", "a@3f2c1ab"},
        {"3f2c1ab90", "a@3f2c1ab90"},
        {"202501311200", "a@202501311200"},
        {"3f2c1ab90d44-dirty", "a@3f2c1ab90d44-dirty"},
    };
    FOR_ROWS (row, ROWS)
        assert_string_equal(label_of("a", (*row)[0], true).text, (*row)[1]);
}

TEST(versions_of_one_bot_are_always_told_apart) {
    Entrant entrants[] = {
        {"a", .version = "3f2c1ab90d44"}, {"a#2", "a", "77e0a1b2c3d4"}, {"b", .version = "v1"}};
    Tournament gate = {.entrants = {.items = entrants, .count = COUNT_OF(entrants)}};
    assert_string_equal(entrant_short_label(&gate, 0).text, "a@3f2c1ab");
    assert_string_equal(entrant_short_label(&gate, 1).text, "a@77e0a1b");
    assert_string_equal(entrant_short_label(&gate, 2).text, "b");
    assert_string_equal(entrant_label(&gate, 2).text, "b@v1");
    entrants[1].version = "3f2c1ab00000";
    assert_string_equal(entrant_label(&gate, 0).text, "a@3f2c1ab90d44");
    assert_string_equal(entrant_label(&gate, 1).text, "a@3f2c1ab00000");
}

TEST_GROUP(label, CASE(only_a_long_hash_is_shortened),
           CASE(versions_of_one_bot_are_always_told_apart))
