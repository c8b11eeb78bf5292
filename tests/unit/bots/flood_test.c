#include "bots/sim.h"
#include "tests/unit/bots/boards.h"
#include "tests/unit/bots/drawing.h"

#include <stdio.h>

/* Compiled in, to reach its static functions. Its public names are changed to avoid a clash. */
#define STRATEGY_FLOOD STRATEGY_FLOOD_UNDER_TEST
#include "bots/flood.c" /* NOLINT(bugprone-suspicious-include) */

static char *kept_by(const Filter *filter, Position position) {
    return moves_text_sorted(
        filter_apply(filter, kit_best(), &position, position_moves(&position)));
}

#define assert_keeps(filter, drawing, moves)                                                       \
    assert_owned_string(kept_by(&CHAIN[filter], position_drawn(drawing)), moves)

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
    assert_owned_string(kept_by(&CHAIN[FILTER_CENTRE], position), "2|5");
    position.plies = 20;
    assert_owned_string(kept_by(&CHAIN[FILTER_CENTRE], position), "1|3 2|3 2|4 1|5 2|5");
    assert_owned_string(kept_by(&CHAIN[FILTER_CENTRE], position_start(opening_of("8 1|4 8|8"))),
                        "2|4 2|5");
}

TEST(a_tied_square_counts_half) {
    const char *drawing = "#.#.# ..... A...B";
    Position position = position_drawn(drawing);
    /* From 2|2, five squares are nearer, and 4|3 is tied. */
    assert_int_equal(CHAIN[FILTER_TERRITORY].score(kit_best(), &position, square_of("2|2")),
                     2 * 5 + 1);
    /* From 1|2: 2|1, 2|2 and 2|3 are nearer, and 3|1 and 3|2 are tied. */
    assert_int_equal(CHAIN[FILTER_TERRITORY].score(kit_best(), &position, square_of("1|2")),
                     2 * 3 + 2);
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

enum { AREAS = 300, SMALLEST_AREA = 10, FAILURE_SLOTS = 1 << 16, NODES_FOR_AN_AREA = 5000 };

/* The step that scores best, or `from` itself if there is none. */
static Square filler_move(const Bitboard *open, Square from) {
    Square best = from;
    int best_score = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square to = square_step(from, direction);
        int score = bitboard_has(open, to) ? filler_score(open, to) : 0;
        if (score > best_score) {
            best_score = score;
            best = to;
        }
    }
    return best;
}

static int filler_length(const Bitboard *open, Square from) {
    Bitboard left = *open;
    int length = 0;
    for (Square to; (to = filler_move(&left, from)) != from; from = to) {
        bitboard_remove(&left, to);
        length++;
    }
    return length;
}

/* An exhaustive search for long paths, which remembers what it has ruled out. */
typedef struct {
    uint64_t failures[FAILURE_SLOTS];
    int nodes_left;
} Solver;

/* Out of nodes it says yes, so that its answers can only count against the filler. */
static bool may_have_path(Solver *solver, Bitboard open, Square from, int length) {
    if (length == 0 || solver->nodes_left-- <= 0)
        return true;
    if (kit_best()->reach(&open, from, &open) < length)
        return false;
    uint64_t key = hash_number(from, (uint64_t)length);
    for (size_t i = 0; i < COUNT_OF(open.words); i++)
        key = hash_number(key, open.words[i]);
    if (solver->failures[key % FAILURE_SLOTS] == key || cuts_find(&open, from).fillable < length)
        return false;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square to = square_step(from, direction);
        Bitboard left = open;
        bitboard_remove(&left, to);
        if (bitboard_has(&open, to) && may_have_path(solver, left, to, length - 1))
            return true;
    }
    solver->failures[key % FAILURE_SLOTS] = key;
    return false;
}

/* Exact if nodes are left afterwards, and otherwise an upper bound. A path of `known` exists. */
static int longest_path(Solver *solver, const Bitboard *open, Square from, int known) {
    int length = cuts_find(open, from).fillable;
    solver->nodes_left = NODES_FOR_AN_AREA;
    while (length > known && !may_have_path(solver, *open, from, length))
        length--;
    return length;
}

TEST(the_solver_agrees_with_brute_force) {
    Solver *solver = NEW(Solver);
    Rng rng = rng_seeded(1);
    for (int i = 0; i < 200; i++) {
        Bitboard open = bitboard_full(4);
        Square from = square_at(1 + i % 4, 1 + i / 4 % 4);
        bitboard_remove(&open, from);
        while (bitboard_count(&open) > 9)
            bitboard_remove(&open, square_at(1 + rng_below(&rng, 4), 1 + rng_below(&rng, 4)));
        assert_int_equal(longest_path(solver, &open, from, 0), boards_longest_walk(open, from));
    }
    free(solver);
}

TEST(the_filler_finishes_a_chamber_before_leaving_it) {
    Position position = position_drawn("...#...# .A.....# ...#...B");
    assert_int_equal(filler_length(&position.open, position_mover(&position)), 18);
}

TEST(the_filler_prefers_a_long_corridor_to_a_small_room_without_cuts) {
    Position position = position_drawn("..#####B ..A.....");
    assert_int_equal(filler_move(&position.open, position_mover(&position)), square_of("4|1"));
}

TEST(a_move_that_leaves_cuts_scores_less) {
    /* Both hold six more squares, and the corridor is closer to the walls. */
    Bitboard room = position_drawn("#... ....").open, corridor = position_drawn(".......").open;
    assert_true(filler_score(&room, square_of("1|1")) > filler_score(&corridor, square_of("1|1")));
}

TEST(a_trapped_filler_stays_put) {
    Position position = position_drawn("A#.B");
    assert_int_equal(filler_move(&position.open, square_of("1|1")), square_of("1|1"));
    assert_int_equal(filler_length(&position.open, square_of("1|1")), 0);
}

/* The first position of a game in which the kings cannot meet, or else its last. */
static Position when_sealed(const GameRecord *record) {
    Position position = position_start(record->opening);
    for (int ply = 0; ply < record->plies; ply++) {
        Territory territory;
        kit_best()->territory(&position.open, position.kings[0], position.kings[1], &territory);
        if (!territory.kings_can_meet)
            break;
        position = position_after(position, record->moves[ply]);
    }
    return position;
}

typedef struct {
    int areas, exact, squares, largest;
    double shares;
} Tally;

static void measure(Solver *solver, const Bitboard *open, Square from, Tally *tally) {
    int size = cuts_find(open, from).reachable;
    if (size < SMALLEST_AREA)
        return;
    int filled = filler_length(open, from), longest = longest_path(solver, open, from, filled);
    assert_in_range(filled, 1, longest);
    tally->areas++;
    tally->exact += solver->nodes_left >= 0;
    tally->squares += size;
    tally->largest = GREATER(tally->largest, size);
    tally->shares += (double)filled / longest;
}

TEST(the_filler_finds_97_percent_of_the_longest_path_in_real_games) {
    Bot flood, reference;
    Error error = {0};
    assert_true(bot_open(&flood, "flood", &error) && bot_open(&reference, "reference", &error));
    Openings openings = openings_random(ALL_SIZES, 1);
    Solver *solver = NEW(Solver);
    Tally tally = {0};
    for (int game = 0; tally.areas < AREAS; game++) {
        GameRecord record = {.opening = openings_at(&openings, game / 2)};
        sim_play((Bot *[]){&flood, game % 2 ? &flood : &reference}, &record);
        Position position = when_sealed(&record);
        for (int seat = 0; seat < SEATS && position.plies < record.plies; seat++)
            measure(solver, &position.open, position.kings[seat], &tally);
    }
    printf("%.2f%% in %d areas of %d to %d squares, %d on average; %d solved exactly\n",
           100 * tally.shares / tally.areas, tally.areas, SMALLEST_AREA, tally.largest,
           tally.squares / tally.areas, tally.exact);
    assert_true(tally.shares >= 0.97 * tally.areas);
    free(solver);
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
           CASE(flood_scores_90_percent_against_reference),
           CASE(the_solver_agrees_with_brute_force),
           CASE(the_filler_finishes_a_chamber_before_leaving_it),
           CASE(the_filler_prefers_a_long_corridor_to_a_small_room_without_cuts),
           CASE(a_move_that_leaves_cuts_scores_less), CASE(a_trapped_filler_stays_put),
           CASE(the_filler_finds_97_percent_of_the_longest_path_in_real_games))
