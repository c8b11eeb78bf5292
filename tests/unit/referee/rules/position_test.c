#include "tests/unit/support.h"

enum { DEPTHS = 8, RANDOM_GAMES = 200, SYMMETRIES = 8 };

static void count_lines(Position position, int counts[DEPTHS]) {
    Moves moves = position_moves(&position);
    counts[position.plies] += moves.count;
    for (int i = 0; i < moves.count && position.plies + 1 < DEPTHS; i++)
        count_lines(position_after(position, moves.to[i]), counts);
}

TEST(move_sequences_match_the_known_counts) {
    static const struct {
        const char *opening;
        int counts[DEPTHS];
    } KNOWN[] = {
        {"8 1|1 8|8", {3, 9, 45, 225, 1125, 5625, 29325, 152868}},
        {"15 1|1 15|15", {3, 9, 45, 225, 1125, 5625, 29325, 152881}},
        {"8 3|3 6|5", {8, 64, 448, 3097, 16890, 98641, 487627, 2538419}},
        {"15 14|8 15|11", {8, 40, 235, 1310, 7103, 37749, 203661, 1078346}},
    };
    FOR_ROWS (row, KNOWN) {
        int counts[DEPTHS] = {0};
        count_lines(position_start(opening_of(row->opening)), counts);
        for (int depth = 0; depth < DEPTHS; depth++)
            assert_int_equal(counts[depth], row->counts[depth]);
    }
}

TEST(each_kind_of_illegal_move_is_told_apart) {
    static const struct {
        Point to;
        Legality legality;
    } MOVES[] = {
        {{1, 3}, MOVE_LEGAL},        {{2, 3}, MOVE_LEGAL},        {{1, 1}, MOVE_VISITED},
        {{1, 2}, MOVE_NOT_ADJACENT}, {{3, 2}, MOVE_NOT_ADJACENT}, {{0, 2}, MOVE_OFF_BOARD},
        {{9, 2}, MOVE_OFF_BOARD},    {{17, 2}, MOVE_OFF_BOARD},   {{1, 19}, MOVE_OFF_BOARD},
    };
    GameRecord record = record_of(opening_of("8 1|1 3|4"), "1|2 2|3");
    Position position = record_position(&record, record.plies);
    FOR_ROWS (row, MOVES)
        assert_that(position_judge(&position, row->to) == row->legality, "%d|%d", row->to.x,
                    row->to.y);
}

static GameRecord random_game(int seed) {
    Rng rng = rng_seeded((uint64_t)seed);
    GameRecord record = {.opening = any_opening(&rng)};
    Position position = position_start(record.opening);
    for (Moves moves = position_moves(&position); moves.count; moves = position_moves(&position)) {
        assert_true(record.plies < position.size * position.size - 1);
        record.moves[record.plies] = moves.to[rng_below(&rng, moves.count)];
        position = position_after(position, record.moves[record.plies++]);
    }
    return record;
}

TEST(every_game_ends_and_only_a_capture_enters_a_square_twice) {
    int captures = 0;
    for (int seed = 0; seed < RANDOM_GAMES; seed++) {
        GameRecord record = random_game(seed);
        Position end = record_position(&record, record.plies);
        bool seen[UINT8_MAX + 1] = {0}, captured = position_is_captured(&end);
        seen[record.opening.starts[SEAT_FIRST]] = seen[record.opening.starts[SEAT_SECOND]] = true;
        for (int i = 0; i < record.plies; i++) {
            assert_int_equal(seen[record.moves[i]], captured && i == record.plies - 1);
            seen[record.moves[i]] = true;
        }
        captures += captured;
    }
    assert_in_range(captures, 1, RANDOM_GAMES - 1);
}

static void assert_judge_agrees(const Position *position) {
    Moves moves = position_moves(position);
    int legal = 0;
    for (int x = -1; x <= MAX_SIZE + 2; x++) {
        for (int y = -1; y <= MAX_SIZE + 2; y++) {
            if (position_judge(position, (Point){x, y}) == MOVE_LEGAL) {
                assert_true(is_among(moves, square_at(x, y)));
                legal++;
            }
        }
    }
    assert_int_equal(legal, moves.count);
}

TEST(the_judge_allows_exactly_the_listed_moves) {
    for (int seed = 0; seed < RANDOM_GAMES; seed++) {
        GameRecord record = random_game(seed);
        for (int plies = 0; plies <= record.plies; plies++) {
            Position position = record_position(&record, plies);
            if (!position_is_captured(&position))
                assert_judge_agrees(&position);
        }
    }
}

static Square mirror(Square square, int size, int symmetry) {
    int x = symmetry & 1 ? size + 1 - square_x(square) : square_x(square);
    int y = symmetry & 2 ? size + 1 - square_y(square) : square_y(square);
    return symmetry & 4 ? square_at(y, x) : square_at(x, y);
}

static void assert_mirrored(const GameRecord *record, int symmetry) {
    Opening opening = record->opening;
    int size = opening.size;
    for (int seat = 0; seat < SEATS; seat++)
        opening.starts[seat] = mirror(opening.starts[seat], size, symmetry);
    Position position = position_start(record->opening), image = position_start(opening);
    for (int ply = 0; ply < record->plies; ply++) {
        Moves moves = position_moves(&position), images = position_moves(&image);
        assert_int_equal(images.count, moves.count);
        for (int i = 0; i < moves.count; i++) {
            Square to = mirror(moves.to[i], size, symmetry);
            assert_true(is_among(images, to));
            assert_int_equal(position_exits(&image, to), position_exits(&position, moves.to[i]));
        }
        position = position_after(position, record->moves[ply]);
        image = position_after(image, mirror(record->moves[ply], size, symmetry));
    }
    assert_int_equal(position_moves(&image).count, 0);
}

TEST(the_rules_hold_under_all_eight_symmetries) {
    for (int seed = 0; seed < RANDOM_GAMES; seed++) {
        GameRecord record = random_game(seed);
        for (int symmetry = 0; symmetry < SYMMETRIES; symmetry++)
            assert_mirrored(&record, symmetry);
    }
}

TEST_GROUP(position, CASE(move_sequences_match_the_known_counts),
           CASE(each_kind_of_illegal_move_is_told_apart),
           CASE(every_game_ends_and_only_a_capture_enters_a_square_twice),
           CASE(the_judge_allows_exactly_the_listed_moves),
           CASE(the_rules_hold_under_all_eight_symmetries))
