#include "tests/unit/support.h"

#include "referee/compare/diff.h"

enum { CASES = 4, TRIES = 3, GAMES = CASES * TRIES };

/*
 * A case is written as three letters, for the games of NEW, of OLD and of OLD again: a and b differ
 * in a move, and t and i are a's moves ended by a timeout and by an illegal move. Ids count the
 * letters from 1.
 */
static GameRecord game_of(const char *const cases[CASES], int game) {
    int place = game / TRIES, try = game % TRIES;
    char letter = cases[place][try];
    GameRecord record = record_of(opening_of("8 1|1 8|8"), letter == 'b' ? "2|2 7|8" : "2|2 7|7");
    record.id = game + 1;
    record.reason = letter == 't'   ? REASON_TIMEOUT
                    : letter == 'i' ? REASON_ILLEGAL_MOVE
                                    : REASON_CAPTURE;
    record.fixture.pair = place / SEATS * 2 + (try == 2);
    record.fixture.players[place % SEATS] = try == 0 ? VERSION_NEW : VERSION_OLD;
    record.fixture.players[1 - place % SEATS] = DIFF_OPPONENT;
    return record;
}

static Diff diff_in_any_order(const char *const cases[CASES], Rng *rng) {
    Diff diff = {0};
    int order[GAMES];
    any_order(rng, order, GAMES);
    FOR_ROWS (game, order) {
        GameRecord record = game_of(cases, *game);
        diff_record(&diff, &record);
    }
    return diff;
}

TEST(the_finding_is_the_first_in_schedule_order) {
    static const struct {
        const char *cases[CASES];
        DiffResult result;
        int compared, different, faults, expected, actual;
    } DIFFS[] = {
        {{"aaa", "bbb", "aaa", "bbb"}, DIFF_SAME, 4, 0, 0, 0, 0},
        {{"ttt", "aaa", "bbb", "aaa"}, DIFF_SAME, 4, 0, 1, 0, 0},
        {{"aaa", "ttt", "iii", "aaa"}, DIFF_FAULTED, 4, 0, 2, 0, 0},
        {{"iii", "iii", "iii", "iii"}, DIFF_FAULTED, 4, 0, 4, 0, 0},
        {{"ttt", "baa", "ttt", "ttt"}, DIFF_DIFFERENT, 4, 1, 3, 5, 4},
        {{"ttt", "ttt", "tta", "ttt"}, DIFF_NOT_DETERMINISTIC, 3, 0, 3, 8, 9},
        {{"aaa", "baa", "aaa", "abb"}, DIFF_DIFFERENT, 4, 2, 0, 5, 4},
        {{"aaa", "aaa", "aaa", "taa"}, DIFF_DIFFERENT, 4, 1, 0, 11, 10},
        {{"itt", "aaa", "aaa", "aaa"}, DIFF_DIFFERENT, 4, 1, 1, 2, 1},
        {{"aaa", "aab", "aab", "baa"}, DIFF_NOT_DETERMINISTIC, 2, 0, 0, 5, 6},
        {{"baa", "aaa", "aaa", "aat"}, DIFF_NOT_DETERMINISTIC, 4, 1, 0, 11, 12},
    };
    Rng rng = rng_seeded(3);
    FOR_ROWS (row, DIFFS) {
        for (int trial = 0; trial < 20; trial++) {
            Diff diff = diff_in_any_order(row->cases, &rng);
            assert_that(diff.result == row->result && diff.compared == row->compared &&
                            diff.different == row->different && diff.faults == row->faults &&
                            diff.expected == row->expected && diff.actual == row->actual,
                        "row %d is judged wrongly", (int)(row - DIFFS));
            free(diff.cases.items);
        }
    }
}

TEST(a_void_game_is_not_compared) {
    static const char *const WAVERING[CASES] = {"aat"};
    Diff diff = {0};
    for (int game = 0; game < TRIES; game++) {
        GameRecord record = game_of(WAVERING, game);
        record.is_void = record.reason == REASON_TIMEOUT;
        diff_record(&diff, &record);
    }
    assert_int_equal(diff.compared, 0);
    free(diff.cases.items);
}

TEST(games_part_at_the_first_other_or_missing_move) {
    static const struct {
        const char *a, *b;
        int ply;
    } GAME_PAIRS[] = {{"2|2 7|7", "1|2 7|7", 1},
                      {"2|2 7|7 3|3", "2|2 7|8 3|3", 2},
                      {"2|2 7|7", "2|2 7|7 3|3", 3},
                      {"", "2|2", 1},
                      {"2|2", "2|2", 2}};
    Opening opening = opening_of("8 1|1 8|8");
    FOR_ROWS (row, GAME_PAIRS) {
        GameRecord a = record_of(opening, row->a), b = record_of(opening, row->b);
        assert_int_equal(diff_first_ply(&a, &b), row->ply);
        assert_int_equal(diff_first_ply(&b, &a), row->ply);
    }
}

TEST_GROUP(diff, CASE(the_finding_is_the_first_in_schedule_order),
           CASE(a_void_game_is_not_compared), CASE(games_part_at_the_first_other_or_missing_move))
