/* What holds for every shipped strategy, at its demo settings. */
#include "tests/unit/support.h"

#include "bots/bot.h"
#include "bots/catalog.h"
#include "bots/sim.h"
#include "tests/unit/bots/boards.h"

#include <inttypes.h>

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

/* A hash of every move of some games against `flood`, on all sizes and from both seats. */
static uint64_t digest_of_games(const char *spec) {
    Bot bot, flood;
    Error error = {0};
    assert_true(bot_open(&bot, spec, &error) && bot_open(&flood, "flood", &error));
    Rng rng = rng_seeded(1);
    /* Half of the games start alike, so that a bot with a memory has a use for it. */
    Opening repeated = opening_from_corners(MIN_SIZE);
    uint64_t digest = 0;
    for (uint32_t game = 0; game < 32; game++) {
        GameRecord record = {.opening = game < 16 ? any_opening(&rng) : repeated,
                             .seeds = {game, game}};
        Bot *bots[SEATS] = {&flood, &flood};
        bots[game % SEATS] = &bot;
        sim_play(bots, &record);
        for (int ply = 0; ply < record.plies; ply++)
            digest = hash_number(digest, record.moves[ply]);
    }
    bot_close(&bot);
    bot_close(&flood);
    return digest;
}

/* Users replay stored games and compare against these bots, so no digest may ever change. */
TEST(every_strategy_keeps_the_moves_it_was_released_with) {
    static const struct {
        const char *spec;
        uint64_t digest;
    } RELEASED[] = {
        {"reference", 0x8B8301DE9B1223BF},
        {"random", 0x990ED032DE6CFF60},
        {"random:seed=7", 0xDED61FB725426093},
        {"flood", 0xD942DE794F7F0609},
        {"forager", 0x4BCA2EB0A586E6D2},
        {"forager:weights=start", 0x91705D2027E51417},
        {"learner", 0xC263FD097FEC6812},
        {"search:nodes=3000", 0xB4769B29C2340720},
        {"search:depth=4,weights=start", 0x344BAE42DF6064FE},
        {"neural:nodes=500", 0xD0752F6BA0D3DC9F},
        {"sparring", 0xC8FE04CCEA293ABC},
    };
    FOR_ROWS (row, RELEASED) {
        uint64_t digest = digest_of_games(row->spec);
        assert_that(digest == row->digest, "%s has the digest 0x%016" PRIX64, row->spec, digest);
    }
    for (const Strategy *const *strategy = STRATEGIES; *strategy; strategy++) {
        bool is_listed = false;
        FOR_ROWS (row, RELEASED)
            is_listed |= catalog_find(row->spec) == *strategy;
        assert_that(is_listed, "%s needs a digest", (*strategy)->name);
    }
}

TEST_GROUP(strategies, CASE(every_strategy_keeps_the_moves_it_was_released_with),
           CASE(every_strategy_moves_legally_and_captures_in_any_position),
           CASE(a_game_depends_on_neither_the_kit_nor_earlier_games))
