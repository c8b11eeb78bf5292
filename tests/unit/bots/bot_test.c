#include "tests/unit/support.h"

#include "bots/bot.h"

static Bot bot_of(const char *spec, uint64_t seed) {
    Bot bot;
    Error error = {0};
    assert_that(bot_open(&bot, spec, &error), "%s", error.message);
    bot_begin_game(&bot, seed);
    return bot;
}

TEST(reference_repeats_every_decision_of_the_2015_winner) {
    Bot bot = bot_of("reference", 0);
    cJSON *lines = data_lines("reference-games.jsonl"), *line;
    int decisions = 0;
    cJSON_ArrayForEach (line, lines) {
        GameRecord record = record_from_json(line);
        const char *seat = string_at(line, "reference");
        for (int ply = 0; ply < record.plies; ply++) {
            Position position = record_position(&record, ply);
            if (!string_equals(seat, "both") &&
                !string_equals(seat, seat_name(position_turn(&position))))
                continue;
            assert_that(bot_move(&bot, &position) == record.moves[ply], "ply %d of %s", ply + 1,
                        string_at(line, "moves"));
            decisions++;
        }
    }
    assert_int_equal(decisions, 5359);
    cJSON_Delete(lines);
    bot_close(&bot);
}

/* Two squares that are the only open ones have as many exits as each other, and so tie. */
static Square pick_between(Bot *bot, Opening opening, Square a, Square b) {
    Position position = position_start(opening);
    position.open = (Bitboard){{0}};
    bitboard_add(&position.open, a);
    bitboard_add(&position.open, b);
    return bot_move(bot, &position);
}

TEST(reference_breaks_ties_toward_the_opponent) {
    static const char *const ORDERS[][2] = {
        {"10 2|2 10|10", "3|3 2|3 3|2 1|3 3|1 1|2 2|1 1|1"},
        {"15 8|8 15|1", "9|7 9|8 8|7 9|9 7|7 8|9 7|8 7|9"},
        {"15 8|8 8|1", "8|7 7|7 9|7 7|8 9|8 7|9 9|9 8|9"},
        {"15 8|8 1|15", "7|9 8|9 7|8 9|9 7|7 9|8 8|7 9|7"},
    };
    Bot bot = bot_of("reference", 0);
    FOR_ROWS (row, ORDERS) {
        GameRecord order = record_of(opening_of((*row)[0]), (*row)[1]);
        for (int i = 1; i < DIRECTIONS; i++) {
            Square earlier = order.moves[i - 1], later = order.moves[i];
            assert_that(pick_between(&bot, order.opening, earlier, later) == earlier,
                        "%s came too soon in %s", square_name(later).text, (*row)[0]);
        }
    }
    bot_close(&bot);
}

/* 0 for a capture, 1 for a safe step, 2 for one next to the opponent. */
static int danger(const Position *position, Square to) {
    int distance = square_distance(to, position_waiter(position));
    return distance == 1 ? 2 : distance > 1;
}

TEST(random_captures_if_it_can_and_else_keeps_safe_if_it_can) {
    int seen[3] = {0};
    for (uint64_t seed = 0; seed < 500; seed++) {
        Bot bot = bot_of("random", seed);
        Rng rng = rng_seeded(seed);
        Position position = position_start(any_opening(&rng));
        for (Moves moves = position_moves(&position); moves.count;
             moves = position_moves(&position)) {
            Square move = bot_move(&bot, &position);
            assert_true(is_among(moves, move));
            for (int i = 0; i < moves.count; i++)
                assert_true(danger(&position, move) <= danger(&position, moves.to[i]));
            seen[danger(&position, move)]++;
            position = position_after(position, move);
        }
        bot_close(&bot);
    }
    FOR_ROWS (count, seen)
        assert_true(*count > 0);
}

TEST(random_spreads_its_moves_evenly) {
    Position position = position_start(opening_of("8 4|4 8|8"));
    Bot bot = bot_of("random", 0);
    int chosen[UINT8_MAX + 1] = {0};
    for (uint64_t seed = 0; seed < 8000; seed++) {
        bot_begin_game(&bot, seed);
        chosen[bot_move(&bot, &position)]++;
    }
    for (int direction = 0; direction < DIRECTIONS; direction++)
        assert_near(chosen[square_step(square_of("4|4"), direction)], 1000, 120);
    bot_close(&bot);
}

static char *first_moves(const char *spec, uint64_t seed) {
    Bot bot = bot_of(spec, seed);
    GameRecord record = {.opening = opening_of("15 4|4 12|12")};
    for (; record.plies < 6; record.plies++) {
        Position position = record_position(&record, record.plies);
        record.moves[record.plies] = bot_move(&bot, &position);
    }
    bot_close(&bot);
    Text text = {0};
    record_write_moves(&record, &text);
    return text_take(&text);
}

/* Stored games are played again from their seeds, so these may never change. */
TEST(random_follows_the_games_seed_and_its_own) {
    assert_owned_string(first_moves("random", 1), "5|4 12|11 5|5 11|11 4|6 10|10");
    assert_owned_string(first_moves("random", 2), "3|3 12|13 4|2 13|13 5|2 12|14");
    assert_owned_string(first_moves("Random: SEED = 7", 1), "3|3 11|11 2|2 10|10 1|2 10|11");
}

TEST(a_bad_spec_names_what_there_is) {
    static const char *const SPECS[][2] = {
        {"ref", "there is no strategy \"ref\"; the shipped ones are reference, random"},
        {"", "there is no strategy"},
        {"reference:depth=6", "reference: there is no setting \"depth\"; it has none"},
        {"random:seed=1,speed=2", "there is no setting \"speed\"; it has seed"},
        {"random:seed", "seed= takes a whole number"},
        {"random:seed=-1", "from 0 to 2147483647"},
    };
    FOR_ROWS (row, SPECS) {
        Error error = {0};
        assert_false(bot_check_spec((*row)[0], &error));
        assert_refused(&error, (*row)[1]);
    }
}

TEST_GROUP(bot, CASE(reference_repeats_every_decision_of_the_2015_winner),
           CASE(reference_breaks_ties_toward_the_opponent),
           CASE(random_captures_if_it_can_and_else_keeps_safe_if_it_can),
           CASE(random_spreads_its_moves_evenly), CASE(random_follows_the_games_seed_and_its_own),
           CASE(a_bad_spec_names_what_there_is))
