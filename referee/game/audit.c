#include "referee/game/audit.h"

static char *audit_ending(const GameRecord *record, const Position *position) {
    Reason due = position_is_captured(position) ? REASON_CAPTURE : REASON_TRAPPED;
    Seat winner = seat_other(position_turn(position));
    if (record->reason == due && record->winner == winner)
        return NULL;
    return string_format(
        "the moves end in a win for the %s seat (%s), but the verdict is for the %s (%s)",
        seat_name(winner), reason_name(due), seat_name(record->winner),
        reason_name(record->reason));
}

static char *audit_fault(const GameRecord *record, const Position *position) {
    const Evidence *evidence = &record->evidence;
    if (!reason_is_fault(record->reason))
        return string_format("the verdict is %s, but the moves do not end the game",
                             reason_name(record->reason));
    if (record->reason == REASON_ABSENT)
        return record->plies > 0 ? string_copy("a bot is called absent from a game that has moves")
                                 : NULL;
    if (!evidence->request)
        return string_copy("the fault has no evidence");
    if (record->plies == 0 && evidence->ply == 0 && record->reason != REASON_ILLEGAL_MOVE)
        return NULL;
    if (evidence->ply != record->plies + 1 || record->winner == position_turn(position))
        return string_copy("the fault is charged to a bot that was not on move");
    Point move;
    bool is_readable =
        !reply_read_move(text_string(&evidence->reply), evidence->reply.length, &move);
    if (record->reason == REASON_ILLEGAL_MOVE && is_readable &&
        position_judge(position, move) == MOVE_LEGAL)
        return string_format("%d|%d was called illegal, and is legal", move.x, move.y);
    return NULL;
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
    return (position_moves(&position).count == 0 ? audit_ending : audit_fault)(record, &position);
}
