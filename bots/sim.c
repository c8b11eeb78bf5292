#include "bots/sim.h"

static bool can_move(const Position *position) {
    Square from = position_mover(position);
    return position_exits(position, from) > 0 ||
           square_distance(from, position_waiter(position)) == 1;
}

void sim_play(Bot *const bots[SEATS], GameRecord *record) {
    Position position = record_position(record, record->given);
    for (int seat = 0; seat < SEATS; seat++)
        bot_begin_game(bots[seat], record->seeds[seat]);
    for (record->plies = record->given; !position_is_captured(&position) && can_move(&position);) {
        Square move = bot_move(bots[position_turn(&position)], &position);
        record->moves[record->plies++] = move;
        position = position_after(position, move);
    }
    record->winner = seat_other(position_turn(&position));
    record->reason = position_is_captured(&position) ? REASON_CAPTURE : REASON_TRAPPED;
}
