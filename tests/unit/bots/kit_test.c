#include "tests/unit/support.h"

#include "bots/engine/kit/kit.h"
#include "tests/unit/bots/boards.h"

enum { SQUARES = UINT8_MAX + 1, BOARDS = 600 };

#define assert_same_set(a, b) assert_memory_equal(&(a), &(b), sizeof(Bitboard))

/* From dust to an empty board, by way of the mazes in between. */
static Position board_number(uint64_t seed) {
    Rng rng = rng_seeded(seed);
    return boards_scattered(&rng, (double)(seed % 9 + 2) / 10);
}

/* By coordinates and with a queue, so as to share no trick with the kit. */
static int breadth_first(const Bitboard *open, Square from, uint8_t steps[SQUARES]) {
    Square queue[SQUARES] = {from};
    int end = 1;
    memset(steps, UNREACHABLE, SQUARES);
    steps[from] = 0;
    for (int next = 0; next < end; next++) {
        for (int i = 0; i < 9; i++) {
            Point point = {square_x(queue[next]) + i % 3 - 1, square_y(queue[next]) + i / 3 - 1};
            Square to = square_at(point.x, point.y);
            if (point_is_on_board(point, MAX_SIZE) && bitboard_has(open, to) &&
                steps[to] == UNREACHABLE) {
                steps[to] = (uint8_t)(steps[queue[next]] + 1);
                queue[end++] = to;
            }
        }
    }
    return end - 1;
}

static void check_each_kit(void (*check)(const Kit *kit, const Position *position)) {
    for (uint64_t seed = 0; seed < BOARDS; seed++) {
        Position position = board_number(seed);
        check(&KIT_PORTABLE, &position);
        if (kit_avx2())
            check(kit_avx2(), &position);
    }
}

static void check_reach_and_distances(const Kit *kit, const Position *position) {
    Square king = position_mover(position);
    uint8_t expected[SQUARES], steps[SQUARES];
    int count = breadth_first(&position->open, king, expected);
    kit->distances(&position->open, king, steps);
    assert_memory_equal(steps, expected, SQUARES);
    Bitboard reached;
    assert_int_equal(kit->reach(&position->open, king, &reached), count);
    for (int square = 0; square < SQUARES; square++)
        assert_true(bitboard_has(&reached, (Square)square) ==
                    (square != king && expected[square] != UNREACHABLE));
}

TEST(each_kit_reaches_and_measures_as_a_queue_does) {
    check_each_kit(check_reach_and_distances);
}

static Territory territory_by_distances(const Bitboard *open, Square a, Square b) {
    uint8_t from_a[SQUARES], from_b[SQUARES];
    breadth_first(open, a, from_a);
    breadth_first(open, b, from_b);
    Territory land = {.kings_can_meet = square_distance(a, b) == 1};
    for (Bitboard left = *open; !bitboard_is_empty(&left);) {
        Square square = bitboard_take_first(&left);
        if (from_a[square] != from_b[square])
            bitboard_add(&land.nearer[from_b[square] < from_a[square]], square);
        else if (from_a[square] != UNREACHABLE)
            bitboard_add(&land.tied, square);
        land.kings_can_meet |= from_a[square] != UNREACHABLE && from_b[square] != UNREACHABLE;
    }
    return land;
}

static void check_territory(const Kit *kit, const Position *position) {
    Square a = position_mover(position), b = position_waiter(position);
    Territory land, expected = territory_by_distances(&position->open, a, b);
    kit->territory(&position->open, a, b, &land);
    for (int side = 0; side < 2; side++) {
        assert_same_set(land.nearer[side], expected.nearer[side]);
        assert_int_equal(land.nearer_count[side], bitboard_count(&expected.nearer[side]));
    }
    assert_same_set(land.tied, expected.tied);
    assert_int_equal(land.tied_count, bitboard_count(&expected.tied));
    assert_int_equal(land.kings_can_meet, expected.kings_can_meet);
}

TEST(each_kit_gives_a_square_to_the_nearer_king) {
    check_each_kit(check_territory);
}

TEST(the_best_kit_is_avx2_where_there_is_one) {
    assert_string_equal(kit_best()->name, kit_avx2() ? "avx2" : "portable");
}

TEST(safe_moves_are_the_legal_ones_out_of_the_other_kings_reach) {
    for (uint64_t seed = 0; seed < BOARDS; seed++) {
        Position position = board_number(seed);
        Moves legal = position_moves(&position), safe = kit_safe_moves(&position);
        int found = 0;
        for (int i = 0; i < legal.count; i++)
            if (square_distance(legal.to[i], position_waiter(&position)) > 1)
                assert_int_equal(safe.to[found++], legal.to[i]);
        assert_int_equal(safe.count, found);
    }
}

TEST(a_cut_is_a_square_whose_loss_loses_others) {
    for (uint64_t seed = 0; seed < BOARDS; seed++) {
        Position position = board_number(seed);
        Square king = position_mover(&position);
        Bitboard area, rest, points = {{0}};
        int reachable = kit_best()->reach(&position.open, king, &area);
        for (Bitboard left = area; !bitboard_is_empty(&left);) {
            Square square = bitboard_take_first(&left);
            bitboard_remove(&area, square);
            if (kit_best()->reach(&area, king, &rest) < reachable - 1)
                bitboard_add(&points, square);
            bitboard_add(&area, square);
        }
        Cuts cuts = cuts_find(&position.open, king);
        assert_same_set(cuts.points, points);
        assert_int_equal(cuts.point_count, bitboard_count(&points));
        assert_int_equal(cuts.reachable, reachable);
    }
}

TEST(fillable_bounds_the_longest_walk_and_mostly_equals_it) {
    int exact = 0, below_reachable = 0;
    for (uint64_t seed = 0; seed < BOARDS; seed++) {
        Rng rng = rng_seeded(seed);
        Position position = boards_patch(&rng, 5, 12);
        Cuts cuts = cuts_find(&position.open, position_mover(&position));
        int longest = boards_longest_walk(position.open, position_mover(&position));
        assert_in_range(cuts.fillable, longest, cuts.reachable);
        exact += cuts.fillable == longest;
        below_reachable += cuts.fillable < cuts.reachable;
    }
    assert_true(exact > BOARDS * 3 / 4);
    assert_true(below_reachable > BOARDS / 4);
}

TEST_GROUP(kit, CASE(each_kit_reaches_and_measures_as_a_queue_does),
           CASE(each_kit_gives_a_square_to_the_nearer_king),
           CASE(the_best_kit_is_avx2_where_there_is_one),
           CASE(safe_moves_are_the_legal_ones_out_of_the_other_kings_reach),
           CASE(a_cut_is_a_square_whose_loss_loses_others),
           CASE(fillable_bounds_the_longest_walk_and_mostly_equals_it))
