#include "referee/game/audit.h"

#include <string.h>

static char *audit_ending(const GameRecord *record, const Position *position) {
    Reason due = position_is_captured(position) ? REASON_CAPTURE : REASON_TRAPPED;
    Seat winner = seat_other(position_turn(position));
    if (record->reason == due && record->winner == winner)
        return record->evidence.request ? string_copy("it has evidence of a fault, but no fault")
                                        : NULL;
    return string_format(
        "the moves end in a win for the %s seat (%s), but the verdict is for the %s (%s)",
        seat_name(winner), reason_name(due), seat_name(record->winner),
        reason_name(record->reason));
}

static char *audit_request(const GameRecord *record, Request due) {
    return strcmp(record->evidence.request, due.target) == 0
               ? NULL
               : string_format("the evidence is not of %s, which the loser was sent", due.target);
}

static char *audit_illegal_move(const Evidence *evidence, const Position *position) {
    Point move;
    /* Of a long reply, the part with the move may not have been kept. */
    if (reply_read_move(text_string(&evidence->reply), evidence->reply.length, &move))
        return evidence->reply.length < EVIDENCE_REPLY_BYTES
                   ? string_copy("a move was called illegal, but the evidence has no move")
                   : NULL;
    return position_judge(position, move) == MOVE_LEGAL
               ? string_format("%d|%d was called illegal, and is legal", move.x, move.y)
               : NULL;
}

static bool status_fits(Reason reason, int status) {
    return reason == REASON_ILLEGAL_MOVE ? status / 100 == 2
                                         : reason == REASON_BAD_REPLY || status < 400;
}

static char *audit_fault(const GameRecord *record, const Position *position) {
    const Evidence *evidence = &record->evidence;
    if (!reason_is_fault(record->reason))
        return string_format("the verdict is %s, but the moves do not end the game",
                             reason_name(record->reason));
    if (record->reason == REASON_ABSENT)
        return record->plies > record->given
                   ? string_copy("a bot is called absent from a game that has moves")
                   : NULL;
    if (!evidence->request)
        return string_copy("the fault has no evidence");
    if (!status_fits(record->reason, evidence->status))
        return string_format("the verdict is %s, but the evidence has status %d",
                             reason_name(record->reason), evidence->status);
    if (record->plies == record->given && evidence->ply == 0 &&
        record->reason != REASON_ILLEGAL_MOVE)
        return audit_request(record, record_start_request(record, seat_other(record->winner)));
    if (evidence->ply != record->plies + 1 || record->winner == position_turn(position))
        return string_copy("the fault is charged to a bot that was not on move");
    char *problem = audit_request(record, request_play(position_waiter(position)));
    return problem || record->reason != REASON_ILLEGAL_MOVE
               ? problem
               : audit_illegal_move(evidence, position);
}

char *audit_record(const GameRecord *record) {
    Position position = position_start(record->opening);
    if (position_is_captured(&position))
        return string_copy("both kings start on one square");
    for (int i = 0; i < record->plies; i++) {
        Square move = record->moves[i];
        if (position_is_captured(&position) ||
            position_judge(&position, (Point){square_x(move), square_y(move)}) != MOVE_LEGAL)
            return string_format("ply %d, to %s, is not legal", i + 1, square_name(move).text);
        position = position_after(position, move);
    }
    if (record->given == record->plies && position_moves(&position).count == 0)
        return string_copy("its given moves leave nothing to play");
    return (position_moves(&position).count == 0 ? audit_ending : audit_fault)(record, &position);
}
