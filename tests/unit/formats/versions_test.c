#include "tests/unit/support.h"

#include "referee/formats/format.h"

TEST(only_what_may_be_a_hiccup_of_olds_is_excused) {
    static const struct {
        Reason reason;
        int status;
        bool excused;
    } LOSSES[] = {
        {REASON_TIMEOUT, 0, true},      {REASON_UNREACHABLE, 0, true},
        {REASON_BAD_REPLY, 500, true},  {REASON_BAD_REPLY, 400, true},
        {REASON_BAD_REPLY, 200, false}, {REASON_ILLEGAL_MOVE, 200, false},
        {REASON_CAPTURE, 0, false},     {REASON_TRAPPED, 0, false},
    };
    FOR_ROWS (loss, LOSSES) {
        for (Seat seat = SEAT_FIRST; seat <= SEAT_SECOND; seat++) {
            GameRecord record = {
                .winner = seat, .reason = loss->reason, .evidence.status = loss->status};
            record.fixture.players[seat] = VERSION_NEW;
            record.fixture.players[seat_other(seat)] = VERSION_OLD;
            const Excuse *excuse = FORMAT_GATE.excuse(&record);
            assert_int_equal(excuse ? excuse->most_times : 0, loss->excused);
            record.winner = seat_other(seat);
            assert_null(FORMAT_GATE.excuse(&record));
        }
    }
}

TEST_GROUP(versions, CASE(only_what_may_be_a_hiccup_of_olds_is_excused))
