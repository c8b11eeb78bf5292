#include "tests/unit/support.h"

TEST(reasons_are_read_by_name_and_the_last_five_are_faults) {
    static const char *const NAMES[] = {"capture", "trapped",     "illegal_move", "bad_reply",
                                        "timeout", "unreachable", "absent"};
    Reason reason = REASON_COUNT;
    FOR_ROWS (name, NAMES) {
        assert_true(reason_parse(*name, &reason));
        assert_string_equal(reason_name(reason), *name);
        assert_int_equal(reason_is_fault(reason), name - NAMES >= 2);
    }
    assert_false(reason_parse("draw", &reason));
}

/* Fingerprints are stored, so this may never change. */
TEST(a_fingerprint_keeps_its_value) {
    GameRecord record = record_of(opening_of("8 1|1 3|3"), "2|2 2|2");
    record.winner = SEAT_SECOND;
    assert_int_equal(record_fingerprint(&record), 0xEE1B27D516ECB7BE);
}

TEST(a_fingerprint_covers_the_opening_the_moves_and_the_result_alone) {
    GameRecord game = record_of(opening_of("9 1|1 8|8"), "2|2 7|7"), same = game;
    same.seeds[0] = same.reply_micros[0] = 1;
    same.fixture.pair = 1;
    assert_int_equal(record_fingerprint(&same), record_fingerprint(&game));

    GameRecord others[] = {game, game, game, game, game, game};
    others[0].opening.size = 10;
    others[1].opening.starts[SEAT_FIRST] = square_of("1|2");
    others[2].moves[1] = square_of("7|8");
    others[3].plies = 1;
    others[4].winner = SEAT_SECOND;
    others[5].reason = REASON_TIMEOUT;
    FOR_ROWS (other, others)
        assert_int_not_equal(record_fingerprint(other), record_fingerprint(&game));
}

TEST_GROUP(record, CASE(reasons_are_read_by_name_and_the_last_five_are_faults),
           CASE(a_fingerprint_keeps_its_value),
           CASE(a_fingerprint_covers_the_opening_the_moves_and_the_result_alone))
