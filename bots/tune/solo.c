#include "bots/tune/solo.h"

static bool kings_touch(const Position *position) {
    return square_distance(position_mover(position), position_waiter(position)) <= 1;
}

/* The kings change seats, which passes the turn and keeps `plies` a count of squares entered. */
static Position with_turn_passed(Position position) {
    Square first = position.kings[SEAT_FIRST];
    position.kings[SEAT_FIRST] = position.kings[SEAT_SECOND];
    position.kings[SEAT_SECOND] = first;
    return position;
}

int solo_turns_survived(Bot *bot, Opening opening, uint64_t seed) {
    Position position = position_start(opening);
    int turns = 0;
    bot_begin_game(bot, seed);
    while (!kings_touch(&position) && kit_safe_moves(&position).count > 0) {
        position = with_turn_passed(position_after(position, bot_move(bot, &position)));
        turns += !kings_touch(&position);
    }
    return turns;
}
