#include "tests/unit/support.h"

#include "referee/formats/format.h"
#include "referee/formats/schedule.h"

static Tournament tournament_of(uint64_t seed, const char *a, const char *b, const char *c) {
    Tournament tournament = {
        .format = &FORMAT_ROUND_ROBIN, .seed = seed, .openings = openings_corners(ALL_SIZES)};
    const char *names[] = {a, b, c};
    FOR_ROWS (name, names)
        LIST_PUSH(&tournament.entrants, (Entrant){.name = string_copy(*name)});
    return tournament;
}

/* Frees the tournament. */
static char *dealt(Tournament tournament, Fixture fixture) {
    GameRecord record = tournament_deal(&tournament, fixture);
    Text text = {0};
    text_format(&text, "%u %u on ", record.seeds[SEAT_FIRST], record.seeds[SEAT_SECOND]);
    position_line_write(&(PositionLine){record_given_line(&record)}, &text);
    record_free(&record);
    tournament_free(&tournament);
    return text_take(&text);
}

/* The same command must always give the same games, so these may never change. */
TEST(seeds_follow_from_the_seed_the_names_the_pair_and_the_seat) {
    static const struct {
        uint64_t seed;
        Fixture fixture;
        const char *deal;
    } DEALS[] = {
        {1, {{0, 1}, 1, 0}, "1697101617 844327072 on 8 1|1 8|8\n"},
        {2, {{0, 1}, 1, 0}, "2072851145 578381539 on 8 1|1 8|8\n"},
        {1, {{1, 0}, 1, 0}, "1068772371 1030245733 on 8 1|1 8|8\n"},
        {1, {{0, 2}, 1, 0}, "1330264319 1716557642 on 8 1|1 8|8\n"},
        {1, {{0, 1}, 1, 9}, "885571561 1772906004 on 9 9|9 1|1\n"},
    };
    FOR_ROWS (row, DEALS)
        assert_owned_string(dealt(tournament_of(row->seed, "a", "b", "c"), row->fixture),
                            row->deal);
    assert_owned_string(dealt(tournament_of(1, "c", "b", "a"), (Fixture){{2, 1}, 3, 0}),
                        DEALS[0].deal);
}

TEST(a_fixed_seed_and_a_given_version_reach_the_record) {
    Tournament tournament = tournament_of(1, "a", "b", "c");
    Entrant *entrant = &tournament.entrants.items[2];
    entrant->seed_is_fixed = true;
    entrant->fixed_seed = 5;
    entrant->version = string_copy("v2");
    GameRecord record = tournament_deal(&tournament, (Fixture){{2, 0}, 1, 0});
    tournament_free(&tournament);
    assert_int_equal(record.seeds[SEAT_FIRST], 5);
    assert_string_equal(record.versions[SEAT_FIRST], "v2");
    assert_null(record.versions[SEAT_SECOND]);
    record_free(&record);
}

TEST(lots_depend_on_the_seed_and_not_on_the_listed_order) {
    bool placed[3] = {0};
    for (uint64_t seed = 0; seed < 20; seed++) {
        Tournament one = tournament_of(seed, "a", "b", "c"),
                   other = tournament_of(seed, "c", "a", "b");
        tournament_draw_lots(&one, 0);
        tournament_draw_lots(&other, 0);
        for (int i = 0; i < 3; i++)
            assert_string_equal(one.entrants.items[i].name, other.entrants.items[i].name);
        placed[tournament_find(&one, "a")] = true;
        tournament_free(&one);
        tournament_free(&other);
    }
    assert_true(placed[0] && placed[1] && placed[2]);
}

TEST(entrants_are_found_in_any_letter_case) {
    Tournament tournament = tournament_of(1, "a", "Zoë", "c");
    assert_int_equal(tournament_find(&tournament, "ZOË"), 1);
    assert_int_equal(tournament_find(&tournament, "Zoe"), NOBODY);
    assert_int_equal(tournament_find(&tournament, "\xFF"), NOBODY);
    tournament_free(&tournament);
}

TEST_GROUP(tournament, CASE(seeds_follow_from_the_seed_the_names_the_pair_and_the_seat),
           CASE(a_fixed_seed_and_a_given_version_reach_the_record),
           CASE(lots_depend_on_the_seed_and_not_on_the_listed_order),
           CASE(entrants_are_found_in_any_letter_case))
