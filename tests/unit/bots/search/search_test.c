#include "tests/unit/support.h"

#include "bots/bot.h"
#include "tests/unit/bots/boards.h"

static Bot bot_of(const char *spec) {
    Bot bot;
    Error error = {0};
    assert_that(bot_open(&bot, spec, &error), "%s", error.message);
    return bot;
}

static bool is_listed(const cJSON *squares, Square square) {
    const cJSON *name;
    cJSON_ArrayForEach (name, squares)
        if (square_of(name->valuestring) == square)
            return true;
    return false;
}

static int wins_missed(const char *spec, int most_open_squares) {
    Bot bot = bot_of(spec);
    cJSON *lines = data_lines("endgames.jsonl"), *line;
    int winnable = 0, missed = 0;
    cJSON_ArrayForEach (line, lines) {
        const cJSON *winning = cJSON_GetObjectItem(line, "winning");
        if (cJSON_GetArraySize(winning) == 0 ||
            cJSON_GetObjectItem(line, "open")->valueint > most_open_squares)
            continue;
        GameRecord record = record_from_json(line);
        Position position = record_position(&record, record.plies);
        bot_begin_game(&bot, 0);
        winnable++;
        missed += !is_listed(winning, bot_move(&bot, &position));
    }
    assert_true(winnable > 60);
    cJSON_Delete(lines);
    bot_close(&bot);
    return missed;
}

TEST(given_the_depth_it_wins_every_endgame_that_can_be_won) {
    assert_int_equal(wins_missed("search:depth=38", 38), 0);
}

TEST(the_default_misses_one_such_win_at_most) {
    assert_in_range(wins_missed("search", 64), 0, 1);
    assert_in_range(wins_missed("neural", 64), 0, 1);
}

TEST(once_sealed_off_it_keeps_to_a_longest_walk_even_when_lost) {
    Bot bot = bot_of("search");
    int tried = 0;
    for (uint64_t seed = 0; seed < 500; seed++) {
        Rng rng = rng_seeded(seed);
        Position position = boards_patch(&rng, 6, 14);
        if (!kit_is_sealed(bot.kit, &position) || position_moves(&position).count < 2)
            continue;
        assert_int_equal(boards_longest_walk(position.open, bot_move(&bot, &position)),
                         boards_longest_walk(position.open, position_mover(&position)) - 1);
        tried++;
    }
    assert_true(tried > 30);
    bot_close(&bot);
}

static bool is_cut_short(const char *spec, Micros deadline) {
    Bot bot = bot_of(spec);
    Position position = position_start(opening_of("15 4|4 12|12"));
    bot.deadline = deadline;
    assert_int_equal(square_distance(bot_move(&bot, &position), square_of("4|4")), 1);
    bool was_cut_short = bot.was_cut_short;
    bot_close(&bot);
    return was_cut_short;
}

TEST(the_deadline_beats_every_setting) {
    static const char *const SPECS[] = {"search:depth=60",         "search:nodes=2000000000",
                                        "search:time=2000000000",  "neural:depth=200",
                                        "neural:nodes=2000000000", "neural:time=2000000000"};
    FOR_ROWS (spec, SPECS) {
        assert_true(is_cut_short(*spec, 0));
        assert_true(is_cut_short(*spec, clock_steady() + MILLISECONDS(2)));
    }
}

TEST(its_own_limits_are_not_a_cut) {
    static const char *const SPECS[] = {
        "search:depth=3", "search:nodes=1", "search:time=2", "search:depth=60,nodes=1000",
        "neural:depth=3", "neural:nodes=1", "neural:time=2"};
    FOR_ROWS (spec, SPECS)
        assert_false(is_cut_short(*spec, clock_steady() + SECONDS(60)));
}

TEST_GROUP(search, CASE(given_the_depth_it_wins_every_endgame_that_can_be_won),
           CASE(the_default_misses_one_such_win_at_most),
           CASE(once_sealed_off_it_keeps_to_a_longest_walk_even_when_lost),
           CASE(the_deadline_beats_every_setting), CASE(its_own_limits_are_not_a_cut))
