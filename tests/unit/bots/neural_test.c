/* The network, its two builds, the search over it, and the trainer. */
#include "tests/unit/support.h"

#include "bots/bot.h"
#include "bots/train/trainer.h"
#include "referee/game/analysis.h"
#include "tests/unit/bots/boards.h"
#include "tests/unit/bots/drawing.h"

#include <math.h>

static bool kings_are_apart(const Position *position) {
    return square_distance(position_mover(position), position_waiter(position)) > 1;
}

static Position any_position(Rng *rng) {
    Position position;
    do
        position = boards_scattered(rng, (rng_below(rng, 9) + 2) / 10.0);
    while (!kings_are_apart(&position));
    return position;
}

static NetInputs features_of(const Kit *kit, const Position *position) {
    NetInputs features;
    memset(&features, 0, sizeof features);
    inference_for(kit)->describe(position, &features);
    return features;
}

/* Weights from the whole range make every sum overflow, as a hostile file could. */
TEST(both_builds_give_the_same_features_and_values_with_any_weights) {
    Rng rng = rng_seeded(1);
    NeuralNet *wild = network_new();
    for (size_t i = 0; i < NETWORK_WEIGHTS; i++)
        ((int16_t *)wild)[i] = (int16_t)(i % 5 ? rng_next(&rng) : 0x8000);
    const NeuralNet *networks[] = {network_shipped(), wild};
    for (int i = 0; i < 3000; i++) {
        Position position = any_position(&rng);
        NetInputs quick = features_of(kit_best(), &position),
                  plain = features_of(&KIT_PORTABLE, &position);
        assert_memory_equal(&quick, &plain, sizeof plain);
        assert_true(plain.is_sealed == kit_is_sealed(&KIT_PORTABLE, &position));
        FOR_ROWS (network, networks) {
            int value = INFERENCE_PORTABLE.infer(*network, &plain);
            assert_int_equal(inference_for(kit_best())->infer(*network, &quick), value);
            assert_true(abs(value) < VALUE_WON);
        }
    }
    free(wild);
}

static Square turned_square(Square square, int turn) {
    int x = turn & 1 ? MAX_SIZE + 1 - square_x(square) : square_x(square);
    int y = turn & 2 ? MAX_SIZE + 1 - square_y(square) : square_y(square);
    return turn & 4 ? square_at(y, x) : square_at(x, y);
}

/* Kings on one line or diagonal leave a choice of turns, so they are left out. */
TEST(a_turned_board_shows_the_same_features) {
    Rng rng = rng_seeded(2);
    for (int tried = 0; tried < 500;) {
        Position position = any_position(&rng), turned = position;
        int across = abs(square_x(position.kings[0]) - square_x(position.kings[1]));
        int up = abs(square_y(position.kings[0]) - square_y(position.kings[1]));
        if (across == 0 || up == 0 || across == up)
            continue;
        int turn = tried++ % 8;
        turned.open = (Bitboard){{0}};
        for (Bitboard left = position.open; !bitboard_is_empty(&left);)
            bitboard_add(&turned.open, turned_square(bitboard_take_first(&left), turn));
        for (int seat = 0; seat < SEATS; seat++)
            turned.kings[seat] = turned_square(position.kings[seat], turn);
        NetInputs one = features_of(kit_best(), &position),
                  other = features_of(kit_best(), &turned);
        assert_memory_equal(&one, &other, sizeof one);
    }
}

TEST(a_value_is_the_log_odds_of_its_chance) {
    for (int value = -2000; value <= 2000; value += 37)
        assert_near(value_chance(value), 1 / (1 + exp(-(double)value / VALUE_OF_A_LOGIT)), 1e-6);
    assert_int_equal(score_of_chance(value_chance(VALUE_WON)), SCORE_WON - 1);
    assert_int_equal(score_of_chance(value_chance(VALUE_LOST)), SCORE_LOST + 1);
}

TEST(only_a_proof_is_worded_as_certain) {
    static const struct {
        int score;
        const char *text;
    } CASES[] = {{1000, "100%"}, {999, "over 99%"}, {980, "99%"},       {600, "80%"},
                 {0, "50%"},     {-980, "1%"},      {-999, "under 1%"}, {-1000, "0%"}};
    FOR_ROWS (row, CASES)
        assert_string_equal(score_chance_text(row->score).text, row->text);
}

TEST(what_the_selective_search_calls_proven_is_true) {
    Rng rng = rng_seeded(3);
    TranspositionTable table = transpositions_new(12);
    int proofs = 0;
    for (int i = 0; i < 1500; i++) {
        Position position = boards_cramped(&rng, 6 + i % 13);
        if (!kings_are_apart(&position) || kit_safe_moves(&position).count == 0)
            continue;
        Budget budget = {1 + rng_below(&rng, 2000)};
        Selective search = {network_shipped(), inference_for(kit_best()), &table, &budget};
        Choice choice = selective_deepen(&search, &position, MAX_PLIES);
        assert_true(is_among(kit_safe_moves(&position), choice.move));
        if (!value_is_proven(choice.value))
            continue;
        proofs++;
        assert_that(boards_is_won(position) == (choice.value == VALUE_WON), "position %d", i);
        assert_true(choice.value == VALUE_LOST ||
                    !boards_is_won(position_after(position, choice.move)));
    }
    assert_true(proofs > 300);
    transpositions_free(&table);
}

TEST(every_move_has_a_depth_and_a_score_even_if_it_is_forced) {
    static const struct {
        const char *board;
        int least, most;
    } CASES[] = {
        {"A...# ##### B..## ##### #####", SCORE_WON, SCORE_WON},
        {"A..## ##### B..## ##### #####", SCORE_LOST, SCORE_LOST},
        {"A.B## ##### ##### ##### #####", SCORE_LOST, SCORE_LOST},
        {"A....... ........ ........ ........ ........ ........ ........ .......B", -500, 500},
    };
    Bot bot;
    Error error = {0};
    assert_true(bot_open(&bot, "neural:nodes=2000", &error));
    FOR_ROWS (row, CASES) {
        Position position = position_drawn(row->board);
        bot_move(&bot, &position);
        assert_true(bot.thought.is_told && bot.thought.depth > 0);
        assert_that(bot.thought.score >= row->least && bot.thought.score <= row->most, "%s: %d",
                    row->board, bot.thought.score);
    }
    bot_close(&bot);
}

static double mean_square_error(const Model *model, const Samples *samples) {
    NeuralNet *network = network_new();
    model_quantize(model, network);
    double squares = 0;
    FOR_EACH (const Sample, sample, samples) {
        NetInputs features = features_of(kit_best(), &sample->position);
        double miss = value_chance(INFERENCE_PORTABLE.infer(network, &features)) - sample->chance;
        squares += miss * miss;
    }
    free(network);
    return squares / samples->count;
}

TEST(learning_lowers_the_error_and_the_integer_network_shares_it) {
    Samples samples = {0};
    for (uint64_t game = 0; game < 20; game++)
        selfplay_game(network_shipped(), 50, rng_seeded(game), &samples);
    Model *model = NEW(Model);
    model_start(model, rng_seeded(1));
    double before = mean_square_error(model, &samples);
    model_fit(model, samples.items, samples.count, 25, 0.01F, rng_seeded(2));
    double after = mean_square_error(model, &samples);
    assert_true(after < before / 2);
    assert_near(model_fit(model, samples.items, samples.count, 8, 0, rng_seeded(3)), after,
                after / 10);
    free(model);
    free(samples.items);
}

TEST_GROUP(neural, CASE(both_builds_give_the_same_features_and_values_with_any_weights),
           CASE(a_turned_board_shows_the_same_features),
           CASE(a_value_is_the_log_odds_of_its_chance), CASE(only_a_proof_is_worded_as_certain),
           CASE(what_the_selective_search_calls_proven_is_true),
           CASE(every_move_has_a_depth_and_a_score_even_if_it_is_forced),
           CASE(learning_lowers_the_error_and_the_integer_network_shares_it))
