#include "bots/bot.h"
#include "tests/unit/bots/drawing.h"

/* Compiled in, to reach its static functions. Its public names are changed to avoid a clash. */
#define STRATEGY_FORAGER STRATEGY_FORAGER_UNDER_TEST
#include "bots/forager/forager.c" /* NOLINT(bugprone-suspicious-include) */

static Scan scan_of(const Position *position, const double *traits, Mood mood) {
    Scan scan;
    scan_board(kit_best(), position, traits, mood, false, &scan);
    return scan;
}

TEST(each_size_of_board_has_its_own_set_of_weights) {
    Weights weights = weights_at_start(FORAGER_WEIGHTS);
    assert_int_equal(weights_count(FORAGER_WEIGHTS), 2 * TRAITS);
    const Weight *small = FORAGER_WEIGHTS + (traits_for_size(weights.values, 11) - weights.values);
    const Weight *large = FORAGER_WEIGHTS + (traits_for_size(weights.values, 12) - weights.values);
    assert_string_equal(small[TRAIT_BESIDE].key, "small_beside");
    assert_string_equal(large[TRAIT_RETREAT_ROOM].key, "large_retreat_room");
}

TEST(a_score_is_gain_less_travel_over_turns) {
    const double traits[TRAITS] = {[TRAIT_RANGE] = 3,
                                   [TRAIT_ROOM] = 24,
                                   [TRAIT_EXITS] = 80,
                                   [TRAIT_SEALED_EXITS] = -8,
                                   [TRAIT_TRAVEL] = 0.5};
    Position position = position_start(opening_of("15 1|1 15|15"));
    Scan scan = scan_of(&position, traits, MOOD_EXPLORE);
    assert_near(scan.scores[square_of("2|1")], 1 + 10 + 40 - 0.5, 1e-9);
    assert_near(scan.scores[square_of("4|4")], (1 + 24 + 80 - 1.5) / 3, 1e-9);
    assert_true(isinf(scan.scores[square_of("5|1")]) && isinf(scan.scores[square_of("1|1")]));
    assert_int_equal(scan.best, square_of("2|2"));
    scan_board(kit_best(), &position, traits, MOOD_EXPLORE, true, &scan);
    assert_near(scan.scores[square_of("2|1")], 1 - 4 - 0.5, 1e-9);
}

TEST(the_opponent_repels_at_one_step_and_attracts_within_four) {
    const double traits[TRAITS] = {[TRAIT_RANGE] = 8,
                                   [TRAIT_BESIDE] = 7,
                                   [TRAIT_EXPLORE_BONUS] = 1,
                                   [TRAIT_ATTACK_BONUS] = 5,
                                   [TRAIT_RETREAT_BONUS] = -2};
    static const double BONUS[] = {[MOOD_EXPLORE] = 1, [MOOD_ATTACK] = 5, [MOOD_RETREAT] = -2};
    Position position = position_drawn("A......B");
    for (Mood mood = MOOD_EXPLORE; mood <= MOOD_RETREAT; mood++) {
        Scan scan = scan_of(&position, traits, mood);
        assert_near(scan.scores[square_of("3|1")], 1.0 / 2, 1e-9);
        assert_near(scan.scores[square_of("4|1")], (1 + BONUS[mood]) / 3, 1e-9);
        assert_near(scan.scores[square_of("6|1")], (1 + BONUS[mood]) / 5, 1e-9);
        assert_near(scan.scores[square_of("7|1")], (1 - 7.0) / 6, 1e-9);
    }
}

TEST(it_heads_for_the_best_square_round_a_wall) {
    const double traits[TRAITS] = {[TRAIT_RANGE] = 8, [TRAIT_ATTACK_BONUS] = 50};
    Position position = position_drawn("#......B .####### #A.#####");
    Scan scan = scan_of(&position, traits, MOOD_ATTACK);
    assert_int_equal(scan.best, square_of("4|3"));
    assert_int_equal(scan_heading(kit_best(), &position, &scan), square_of("1|2"));
}

TEST(features_are_shares) {
    Position position = position_drawn("..A...B#");
    Features features = mood_features(kit_best(), &position);
    assert_near(features.room_ratio, 3.5 / 5, 1e-9);
    assert_near(features.board_left, 5.0 / 64, 1e-9);
    assert_near(features.distance, 4.0 / 7, 1e-9);
    assert_false(features.is_sealed_off);
    position = position_drawn("..A.#.B#");
    assert_true(mood_features(kit_best(), &position).is_sealed_off);
}

TEST(moods_switch_at_their_thresholds_and_linger) {
    static const struct {
        Mood from;
        Features features;
        Mood to;
    } ROWS[] = {
        {MOOD_EXPLORE, {0.5, 0.9, 0.9}, MOOD_EXPLORE},
        {MOOD_EXPLORE, {0.5, 0.9, 0.3}, MOOD_ATTACK},
        {MOOD_EXPLORE, {0.5, 0.2, 0.3}, MOOD_EXPLORE},
        {MOOD_EXPLORE, {0.8, 0.2, 0.3}, MOOD_ATTACK},
        {MOOD_EXPLORE, {0.5, 0.9, 0.6}, MOOD_EXPLORE},
        {MOOD_ATTACK, {0.5, 0.9, 0.6}, MOOD_ATTACK},
        {MOOD_ATTACK, {0.2, 0.5, 0.2}, MOOD_RETREAT},
        {MOOD_EXPLORE, {0.37, 0.5, 0.2}, MOOD_EXPLORE},
        {MOOD_RETREAT, {0.37, 0.5, 0.2}, MOOD_RETREAT},
        {MOOD_RETREAT, {0.2, 0.5, 0.9}, MOOD_EXPLORE},
        {MOOD_ATTACK, {0.9, 0.9, 0.2, .is_sealed_off = true}, MOOD_EXPLORE},
    };
    Weights start = weights_at_start(FORAGER_WEIGHTS);
    FOR_ROWS (row, ROWS)
        assert_that(mood_next(row->from, &row->features, start.values) == row->to, "row %d",
                    (int)(row - ROWS));
}

TEST(fates_are_told_apart) {
    const struct {
        Position position;
        const char *step;
        int fate;
    } rows[] = {
        {position_drawn(".A.B..."), "3|1", FATE_CAPTURED},
        {position_drawn(".A#B..."), "1|1", FATE_CORNERED},
        {position_drawn("A....B."), "2|1", FATE_ALIVE},
        {position_drawn("A...B.."), "2|1", FATE_CORNERED},
        {position_drawn("..A#B.."), "2|1", FATE_SHUT_IN + 1},
        {position_drawn("..A#B.#"), "2|1", FATE_ALIVE},
        {position_drawn(".A#B###"), "1|1", FATE_ALIVE},
    };
    FOR_ROWS (row, rows)
        assert_that(rescue_fate(kit_best(), &row->position, square_of(row->step)) == row->fate,
                    "row %d", (int)(row - rows));
}

TEST(only_a_fatal_step_is_overridden_and_by_the_best_that_is_not) {
    Position position = position_drawn("##....#B ##....#. .A....#.");
    double scores[256] = {0};
    Square dead_end = square_of("1|1"), east = square_of("3|1"), north_east = square_of("3|2");
    scores[dead_end] = 9;
    scores[north_east] = 1;
    assert_int_equal(rescue_step(kit_best(), &position, dead_end, scores), north_east);
    assert_int_equal(rescue_step(kit_best(), &position, east, scores), east);
    scores[east] = 2;
    assert_int_equal(rescue_step(kit_best(), &position, dead_end, scores), east);
}

static void assert_plays_soundly(Bot *bot, Position position) {
    while (!position_is_captured(&position) && position_moves(&position).count > 0) {
        Square move = bot_move(bot, &position);
        Moves safe = kit_safe_moves(&position);
        assert_int_equal(position_judge(&position, (Point){square_x(move), square_y(move)}),
                         MOVE_LEGAL);
        assert_true(safe.count == 0 || square_distance(move, position_waiter(&position)) != 1);
        position = position_after(position, move);
    }
}

TEST(no_weights_make_it_play_an_illegal_move_or_give_itself_away) {
    Bot bot;
    Rng rng = rng_seeded(1);
    assert_true(bot_open(&bot, "forager", &(Error){0}));
    for (int game = 0; game < 300; game++) {
        for (int i = 0; i < 2 * TRAITS; i++)
            bot.weights.values[i] =
                rng_below(&rng, 2) ? FORAGER_WEIGHTS[i].low : FORAGER_WEIGHTS[i].high;
        bot_begin_game(&bot, 0);
        assert_plays_soundly(&bot, position_start(any_opening(&rng)));
    }
    bot_close(&bot);
}

TEST_GROUP(forager, CASE(each_size_of_board_has_its_own_set_of_weights),
           CASE(a_score_is_gain_less_travel_over_turns),
           CASE(the_opponent_repels_at_one_step_and_attracts_within_four),
           CASE(it_heads_for_the_best_square_round_a_wall), CASE(features_are_shares),
           CASE(moods_switch_at_their_thresholds_and_linger), CASE(fates_are_told_apart),
           CASE(only_a_fatal_step_is_overridden_and_by_the_best_that_is_not),
           CASE(no_weights_make_it_play_an_illegal_move_or_give_itself_away))
