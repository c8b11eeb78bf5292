#include "tests/unit/bots/drawing.h"

#include "bots/flood/filters.h"
#include "bots/flood/rays.h"
#include "bots/sim.h"

static char *kept_by(const Filter *filter, Position position) {
    return moves_text_sorted(
        filter_apply(filter, kit_best(), &position, position_moves(&position)));
}

#define assert_keeps(filter, drawing, moves)                                                       \
    assert_owned_string(kept_by(&(filter), position_drawn(drawing)), moves)

TEST(unsafe_moves_go_unless_there_are_no_others) {
    assert_keeps(FILTER_SAFE, "..B ... A..", "2|1 1|2");
    assert_keeps(FILTER_SAFE, "..B A..", "1|2");
    assert_keeps(FILTER_SAFE, "#.B A..", "2|1 2|2");
}

TEST(every_move_into_the_largest_area_stays) {
    assert_keeps(FILTER_LARGEST_AREA, "..#...#B ..A...##", "4|1 4|2");
    assert_keeps(FILTER_LARGEST_AREA, "..A..#B", "2|1 4|1");
}

TEST(filling_waits_until_the_kings_are_apart) {
    assert_keeps(FILTER_FILL, ".A..#B", "3|1");
    assert_keeps(FILTER_FILL, ".A...B", "1|1 3|1");
}

TEST(the_opponent_is_cut_off_only_from_the_larger_share) {
    assert_keeps(FILTER_CUT_OFF, "...A#.# .....#B ....###", "5|2");
    assert_keeps(FILTER_CUT_OFF, "#A#.... ...#..B ###....", "1|2 2|2 3|2");
}

TEST(the_centre_matters_only_early) {
    Position position = position_start(opening_of("9 1|4 9|9"));
    assert_owned_string(kept_by(&FILTER_CENTRE, position), "2|5");
    position.plies = 20;
    assert_owned_string(kept_by(&FILTER_CENTRE, position), "1|3 2|3 2|4 1|5 2|5");
    assert_owned_string(kept_by(&FILTER_CENTRE, position_start(opening_of("8 1|4 8|8"))),
                        "2|4 2|5");
}

TEST(a_tied_square_counts_half) {
    const char *drawing = "#.#.# ..... A...B";
    Position position = position_drawn(drawing);
    /* From 2|2, five squares are nearer, and 4|3 is tied. */
    assert_int_equal(FILTER_TERRITORY.score(kit_best(), &position, square_of("2|2")), 2 * 5 + 1);
    /* From 1|2: 2|1, 2|2 and 2|3 are nearer, and 3|1 and 3|2 are tied. */
    assert_int_equal(FILTER_TERRITORY.score(kit_best(), &position, square_of("1|2")), 2 * 3 + 2);
    assert_keeps(FILTER_TERRITORY, drawing, "2|1 2|2");
}

TEST(rays_stop_at_edges_and_at_visited_squares) {
    Bitboard board = bitboard_full(15);
    assert_int_equal(rays_cast(&board, square_of("15|15")), 3 * 14);
    assert_int_equal(rays_cast(&board, square_of("8|8")), 8 * 7);
    bitboard_remove(&board, square_of("10|10"));
    assert_int_equal(rays_cast(&board, square_of("8|8")), 7 * 7 + 1);
}

TEST(rays_are_cast_from_both_kings) {
    assert_keeps(FILTER_RAYS, ".A..#B", "3|1");
    /* Each move sees one square, but one also blocks the other king's view. */
    assert_keeps(FILTER_RAYS, "B### .### .#.. #A##", "1|2");
}

TEST(flood_scores_90_percent_against_reference) {
    enum { GAMES = 1000 };
    Bot flood, reference;
    Error error = {0};
    assert_true(bot_open(&flood, "flood", &error) && bot_open(&reference, "reference", &error));
    Openings openings = openings_random(ALL_SIZES, 1);
    int wins = 0;
    for (int game = 0; game < GAMES; game++) {
        GameRecord record = {.opening = openings_at(&openings, game / 2)};
        Seat seat = game % 2 ? SEAT_SECOND : SEAT_FIRST;
        Bot *bots[SEATS];
        bots[seat] = &flood;
        bots[seat_other(seat)] = &reference;
        sim_play(bots, &record);
        wins += record.winner == seat;
    }
    assert_in_range(wins, GAMES * 9 / 10, GAMES);
    free(openings.items);
    bot_close(&flood);
    bot_close(&reference);
}

TEST_GROUP(flood, CASE(unsafe_moves_go_unless_there_are_no_others),
           CASE(every_move_into_the_largest_area_stays),
           CASE(filling_waits_until_the_kings_are_apart),
           CASE(the_opponent_is_cut_off_only_from_the_larger_share),
           CASE(the_centre_matters_only_early), CASE(a_tied_square_counts_half),
           CASE(rays_stop_at_edges_and_at_visited_squares), CASE(rays_are_cast_from_both_kings),
           CASE(flood_scores_90_percent_against_reference))
