#include "tests/unit/support.h"

#include "referee/game/audit.h"

#define CORNERS "8 1|1 8|8"
#define START_OF_FIRST "/start?y=1%7C1&o=8%7C8&g=8"
#define START_OF_SECOND "/start?y=8%7C8&o=1%7C1&g=8"
#define PLAY "/play?m=2%7C2"

/* `words` is NULL for a record that must pass. */
static void expect(const GameRecord *record, const char *words, long row) {
    char *problem = audit_record(record);
    assert_that(words ? problem && strstr(problem, words) : !problem, "row %ld: %s", row,
                problem ? problem : "passed");
    free(problem);
}

TEST(an_ending_must_follow_from_the_moves) {
    static const char TRAP[] = "1|2 7|7 2|2 6|7 2|1 5|7 1|1 4|7";
    static const struct {
        const char *opening, *moves;
        Seat winner;
        Reason reason;
        const char *words;
    } ROWS[] = {
        {"8 1|1 3|3", "2|2 2|2", SEAT_SECOND, REASON_CAPTURE, NULL},
        {"8 1|1 3|3", "2|2 2|2", SEAT_FIRST, REASON_CAPTURE, "win for the second seat (capture)"},
        {"8 1|1 3|3", "2|2 2|2", SEAT_SECOND, REASON_TRAPPED, "(capture)"},
        {"8 1|1 3|3", "2|2", SEAT_FIRST, REASON_CAPTURE, "do not end the game"},
        {"8 1|3 8|8", TRAP, SEAT_SECOND, REASON_TRAPPED, NULL},
        {"8 1|3 8|8", TRAP, SEAT_SECOND, REASON_TIMEOUT, "(trapped)"},
        {CORNERS, "", SEAT_FIRST, REASON_ABSENT, NULL},
        {CORNERS, "2|2", SEAT_FIRST, REASON_ABSENT, "has moves"},
        {CORNERS, "2|2", SEAT_FIRST, REASON_TIMEOUT, "no evidence"},
    };
    FOR_ROWS (row, ROWS) {
        GameRecord record = record_of(opening_of(row->opening), row->moves);
        record.winner = row->winner;
        record.reason = row->reason;
        expect(&record, row->words, row - ROWS);
    }
}

TEST(an_illegal_move_is_named_by_its_ply) {
    static const char *const MOVES[] = {"4|4", "1|1", "2|2", "9|9"};
    FOR_ROWS (move, MOVES) {
        GameRecord record = record_of(opening_of(CORNERS), "2|2 7|7");
        record.moves[record.plies++] = square_of(*move);
        expect(&record, "ply 3, to ", move - MOVES);
    }
}

TEST(nothing_follows_a_capture_and_the_kings_start_apart) {
    GameRecord record = record_of(opening_of("8 1|1 3|3"), "2|2 2|2");
    record.winner = SEAT_SECOND;
    record.evidence.request = PLAY;
    expect(&record, "but no fault", 0);
    record.moves[record.plies++] = square_of("2|3");
    expect(&record, "ply 3", 1);
    record.opening.starts[SEAT_SECOND] = record.opening.starts[SEAT_FIRST];
    expect(&record, "one square", 2);
}

TEST(a_fault_must_agree_with_its_evidence) {
    static const struct {
        const char *moves;
        Seat winner;
        Reason reason;
        int ply, status;
        char *request;
        const char *reply, *words;
    } ROWS[] = {
        {"", SEAT_SECOND, REASON_BAD_REPLY, 0, 500, START_OF_FIRST, "", NULL},
        {"", SEAT_FIRST, REASON_TIMEOUT, 0, 0, START_OF_SECOND, "", NULL},
        {"", SEAT_FIRST, REASON_TIMEOUT, 0, 0, START_OF_FIRST, "", "not of " START_OF_SECOND},
        {"", SEAT_SECOND, REASON_ILLEGAL_MOVE, 0, 200, START_OF_FIRST, "", "not on move"},
        {"2|2", SEAT_FIRST, REASON_UNREACHABLE, 2, 200, PLAY, "{m:'7|7'}", NULL},
        {"2|2", SEAT_SECOND, REASON_TIMEOUT, 2, 0, PLAY, "", "not on move"},
        {"2|2", SEAT_FIRST, REASON_TIMEOUT, 4, 0, PLAY, "", "not on move"},
        {"2|2", SEAT_FIRST, REASON_TIMEOUT, 2, 0, "/play?m=1%7C2", "", "not of " PLAY},
        {"2|2", SEAT_FIRST, REASON_TIMEOUT, 2, 500, PLAY, "", "status 500"},
        {"2|2", SEAT_FIRST, REASON_ILLEGAL_MOVE, 2, 200, PLAY, "{m:'9|9'}", NULL},
        {"2|2", SEAT_FIRST, REASON_ILLEGAL_MOVE, 2, 301, PLAY, "{m:'9|9'}", "status 301"},
        {"2|2", SEAT_FIRST, REASON_ILLEGAL_MOVE, 2, 200, PLAY, "{m:'7|7'}", "is legal"},
        {"2|2", SEAT_FIRST, REASON_ILLEGAL_MOVE, 2, 200, PLAY, "oops", "has no move"},
    };
    FOR_ROWS (row, ROWS) {
        GameRecord record = record_of(opening_of(CORNERS), row->moves);
        record.winner = row->winner;
        record.reason = row->reason;
        record.evidence =
            (Evidence){.ply = row->ply, .request = row->request, .status = row->status};
        text_add(&record.evidence.reply, row->reply);
        expect(&record, row->words, row - ROWS);
        text_free(&record.evidence.reply);
    }
}

TEST(an_illegal_move_may_lie_beyond_the_part_of_the_reply_that_was_kept) {
    GameRecord record = record_of(opening_of(CORNERS), "2|2");
    record.reason = REASON_ILLEGAL_MOVE;
    record.evidence = (Evidence){.ply = 2, .request = PLAY, .status = 200};
    text_repeat(&record.evidence.reply, " ", EVIDENCE_REPLY_BYTES);
    expect(&record, NULL, 0);
    text_free(&record.evidence.reply);
}

TEST_GROUP(audit, CASE(an_ending_must_follow_from_the_moves),
           CASE(an_illegal_move_is_named_by_its_ply),
           CASE(nothing_follows_a_capture_and_the_kings_start_apart),
           CASE(a_fault_must_agree_with_its_evidence),
           CASE(an_illegal_move_may_lie_beyond_the_part_of_the_reply_that_was_kept))
