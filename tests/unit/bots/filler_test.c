#include "tests/unit/bots/drawing.h"

#include "bots/engine/kit/cuts.h"
#include "bots/flood/filler.h"
#include "bots/sim.h"
#include "tests/unit/bots/boards.h"

#include <stdio.h>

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

TEST_GROUP(filler, CASE(the_solver_agrees_with_brute_force),
           CASE(the_filler_finishes_a_chamber_before_leaving_it),
           CASE(the_filler_prefers_a_long_corridor_to_a_small_room_without_cuts),
           CASE(a_move_that_leaves_cuts_scores_less), CASE(a_trapped_filler_stays_put),
           CASE(the_filler_finds_97_percent_of_the_longest_path_in_real_games))
