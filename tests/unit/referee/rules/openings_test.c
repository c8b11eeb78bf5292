#include "tests/unit/support.h"

/* The first `count` pairs' openings, as a file. */
static char *written(Openings openings, int count) {
    Text text = {0};
    for (int pair = 0; pair < count; pair++)
        position_line_write(&(PositionLine){openings_line(&openings, pair)}, &text);
    free(openings.items);
    return text_take(&text);
}

static SizeSet sizes_of(const char *text) {
    SizeSet sizes = 0;
    Error error = {0};
    sizes_parse(text, &sizes, &error);
    assert_no_error(&error);
    return sizes;
}

TEST(sizes_are_read_and_written_in_their_shortest_form) {
    static const char *const SIZES[][2] = {{"8-15", "8-15"}, {"15", "15"},
                                           {"10,8", "8,10"}, {"8,9,10", "8-10"},
                                           {"9-9,9", "9"},   {" 8 - 9 , 14-15 ", "8-9,14-15"}};
    FOR_ROWS (row, SIZES)
        assert_owned_string(sizes_text(sizes_of((*row)[0])), (*row)[1]);
    assert_int_equal(sizes_of("8-15"), ALL_SIZES);
}

TEST(bad_sizes_are_refused) {
    static const char *const BAD[] = {"", "7", "16", "8-", "-8", "10-9", "8,", "8-9-10", "8x8"};
    FOR_ROWS (text, BAD) {
        SizeSet sizes;
        Error error = {0};
        assert_that(!sizes_parse(*text, &sizes, &error), "accepted %s", *text);
        assert_refused(&error, "from 8 to 15");
    }
}

TEST(corners_come_in_the_official_order_and_go_round_again) {
    assert_owned_string(written(openings_corners(sizes_of("8,15")), 5),
                        "8 1|1 8|8\n15 1|1 15|15\n8 8|8 1|1\n15 15|15 1|1\n8 1|1 8|8\n");
    Openings all = openings_corners(ALL_SIZES);
    assert_int_equal(all.count, 16);
    for (int i = 0; i < all.count; i++) {
        assert_int_equal(all.items[i].size, MIN_SIZE + i % 8);
        assert_int_equal(all.items[i].starts[i / 8], square_at(1, 1));
    }
    free(all.items);
}

TEST(random_openings_are_far_apart_and_none_comes_twice) {
    Openings openings = openings_random(ALL_SIZES, 1);
    bool *seen = NEW_ARRAY(bool, (MAX_SIZE + 1) << 16);
    int of_size[MAX_SIZE + 1] = {0};
    FOR_EACH (const Opening, opening, &openings) {
        assert_in_range(square_distance(opening->starts[0], opening->starts[1]), 3, 14);
        for (int seat = 0; seat < SEATS; seat++)
            assert_in_range(
                GREATER(square_x(opening->starts[seat]), square_y(opening->starts[seat])), 1,
                opening->size);
        assert_false(seen[opening_code(*opening)]);
        seen[opening_code(*opening)] = true;
        of_size[opening->size]++;
    }
    assert_int_equal(of_size[8], 2940);
    /* All ordered couples of squares, less those within two steps on both axes. */
    for (int n = MIN_SIZE; n <= MAX_SIZE; n++)
        assert_int_equal(of_size[n], n * n * n * n - (5 * n - 6) * (5 * n - 6));
    free(seen);
    free(openings.items);
}

TEST(random_sizes_rotate_until_one_is_used_up) {
    Openings openings = openings_random(sizes_of("8,10"), 1);
    for (int i = 0; i < openings.count; i++)
        assert_int_equal(openings.items[i].size, i < 2 * 2940 && i % 2 == 0 ? 8 : 10);
    free(openings.items);
}

/* Stored tournaments keep only the seed, so these may never change. */
TEST(a_seed_always_gives_the_same_openings) {
    assert_owned_string(written(openings_random(ALL_SIZES, 1), 3),
                        "8 5|5 2|1\n9 2|2 2|7\n10 2|3 10|8\n");
    assert_owned_string(written(openings_random(sizes_of("8"), UINT64_MAX), 2),
                        "8 4|1 6|7\n8 4|2 8|2\n");
}

TEST(files_are_read_as_people_type_them) {
    static const char *const FILES[] = {
        "11 3|4 9|9",
        "\n\n  11\t3|4   9|9  \n\n",
        "# mine\n11 3|4 9|9 # sharp\n",
        "size,first,second\n11,3|4,9|9\n",
        "size first second # squares are x|y\n11 3|4 9|9\n",
        "\"11\";\"3|4\";\"9|9\";;\n;;;\n",
        "11 3 | 4 9| 9\n",
        "11\u00a03|4\u00a09|9\n",
        "8 1|1 8|8\n11 03|04 9|9\n",
    };
    FOR_ROWS (text, FILES) {
        Openings openings = {0};
        Error error = {0};
        assert_that(openings_parse(*text, sizes_of("9-15"), &openings, &error), "%s: %s", *text,
                    error.message);
        assert_owned_string(written(openings, openings.count), "11 3|4 9|9\n");
    }
}

TEST(a_bad_file_is_refused_by_line) {
    static const char *const FILES[][2] = {
        {"", "no openings"},
        {"# nothing\n", "no openings"},
        {"8 1|1 8|8\n", "no opening has one of the sizes"},
        {"9 1|1 8|8\n\n9 1|1\n", "line 3: expected a size and two squares"},
        {"9 1|1 8|8 3|3\n", "line 1: ply 1 is illegal"},
        {"9 1|1 8|8\nthe end\n", "line 2: expected"},
        {"nine 1|1 8|8\n", "line 1: the size must be from 8 to 15, not \"nine\""},
        {"# a\n16 1|1 8|8\n", "line 2: the size"},
        {"9 1|1 10|9\n", "line 1: \"10|9\" is not a square from 1|1 to 9|9"},
        {"9 0|1 9|9\n", "\"0|1\" is not a square"},
        {"9 à|1 9|9\n", "\"à|1\" is not a square"},
        {"9 2|2 2|2\n", "line 1: both kings start on 2|2"},
    };
    FOR_ROWS (row, FILES) {
        Openings openings = {0};
        Error error = {0};
        assert_false(openings_parse((*row)[0], sizes_of("9-15"), &openings, &error));
        assert_refused(&error, (*row)[1]);
        free(openings.items);
    }
}

TEST(given_moves_stay_with_their_openings) {
    Openings openings = {0};
    Error error = {0};
    openings_parse("9 1|1 9|9\n8 1|1 8|8 2|2\n9 1|1 9|9 2|2 best 8|8\n9 2|1 9|9\n9 1|1 9|9 2|2\n"
                   "9 1|1 9|9 2|2 8|8\n9 1|1 9|9\n9 3|1 9|9\n",
                   sizes_of("9"), &openings, &error);
    assert_no_error(&error);
    openings_drop_repeats(&openings);
    Text text = {0};
    openings_write(&openings, &text);
    assert_owned_string(text_take(&text),
                        "9 1|1 9|9\n9 1|1 9|9 2|2\n9 2|1 9|9\n9 1|1 9|9 2|2 8|8\n9 3|1 9|9\n");
    assert_int_equal(openings_line(&openings, 5 + 3).plies, 2);
    openings_free(&openings);
}

TEST_GROUP(openings, CASE(given_moves_stay_with_their_openings),
           CASE(sizes_are_read_and_written_in_their_shortest_form), CASE(bad_sizes_are_refused),
           CASE(corners_come_in_the_official_order_and_go_round_again),
           CASE(random_openings_are_far_apart_and_none_comes_twice),
           CASE(random_sizes_rotate_until_one_is_used_up),
           CASE(a_seed_always_gives_the_same_openings), CASE(files_are_read_as_people_type_them),
           CASE(a_bad_file_is_refused_by_line))
