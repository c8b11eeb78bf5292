/* What holds for every shipped strategy, at its demo settings. */
#include "tests/unit/support.h"

#include "bots/bot.h"
#include "bots/catalog.h"
#include "tests/unit/bots/boards.h"

enum { GAMES = 4, ODD_POSITIONS = 150 };

static Bot demo_bot(const Strategy *strategy, const Kit *kit) {
    Bot bot;
    Error error = {0};
    char *spec = string_format("%s:%s", strategy->name,
                               strategy->demo_settings ? strategy->demo_settings : "");
    assert_that(bot_open(&bot, spec, &error), "%s", error.message);
    free(spec);
    bot.kit = kit;
    return bot;
}

static Square checked_move(Bot *bot, const Position *position) {
    Square move = bot_move(bot, position), other = position_waiter(position);
    assert_that(is_among(position_moves(position), move), "%s played %s, which is illegal",
                bot->strategy->name, square_name(move).text);
    assert_that(move == other || square_distance(position_mover(position), other) > 1,
                "%s missed a capture", bot->strategy->name);
    return move;
}

/* The opponent wanders, but steps into capture only when it must. */
static GameRecord play_game(Bot *bot, uint64_t seed) {
    Rng rng = rng_seeded(seed);
    GameRecord record = {.opening = any_opening(&rng)};
    Position position = position_start(record.opening);
    bot_begin_game(bot, seed);
    for (Moves legal; (legal = position_moves(&position)).count > 0;) {
        Moves safe = kit_safe_moves(&position), *choices = safe.count ? &safe : &legal;
        Square move = position_turn(&position) == seed % SEATS
                          ? checked_move(bot, &position)
                          : choices->to[rng_below(&rng, choices->count)];
        record.moves[record.plies++] = move;
        position = position_after(position, move);
    }
    return record;
}

TEST(every_strategy_moves_legally_and_captures_in_any_position) {
    for (const Strategy *const *strategy = STRATEGIES; *strategy; strategy++) {
        Bot bot = demo_bot(*strategy, kit_best());
        int captures = 0;
        for (uint64_t seed = 0; seed < ODD_POSITIONS; seed++) {
            Rng rng = rng_seeded(seed);
            Position position = boards_scattered(&rng, (double)(seed % 6 + 1) / 8);
            bot_begin_game(&bot, seed);
            if (position_moves(&position).count > 0)
                captures += checked_move(&bot, &position) == position_waiter(&position);
        }
        assert_true(captures > 0);
        bot_close(&bot);
    }
}

static void assert_same_game(const GameRecord *a, const GameRecord *b, const char *name,
                             const char *cause) {
    assert_that(a->plies == b->plies && memcmp(a->moves, b->moves, (size_t)a->plies) == 0,
                "%s played another game %s", name, cause);
}

TEST(a_game_depends_on_neither_the_kit_nor_earlier_games) {
    for (const Strategy *const *each = STRATEGIES; *each; each++) {
        const Strategy *strategy = *each;
        Bot veteran = demo_bot(strategy, kit_best());
        for (uint64_t seed = 0; seed < GAMES; seed++) {
            Bot quick = demo_bot(strategy, kit_best()), plain = demo_bot(strategy, &KIT_PORTABLE);
            GameRecord expected = play_game(&quick, seed), game = play_game(&plain, seed);
            assert_same_game(&game, &expected, strategy->name, "on the portable kit");
            if (!strategy->keeps_memory) {
                game = play_game(&veteran, seed);
                assert_same_game(&game, &expected, strategy->name, "after other games");
                game = play_game(&quick, seed);
                assert_same_game(&game, &expected, strategy->name, "the second time");
            }
            bot_close(&quick);
            bot_close(&plain);
        }
        bot_close(&veteran);
    }
}

TEST_GROUP(strategies, CASE(every_strategy_moves_legally_and_captures_in_any_position),
           CASE(a_game_depends_on_neither_the_kit_nor_earlier_games))
