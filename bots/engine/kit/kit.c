#include "bots/engine/kit/kit.h"

const Kit *kit_best(void) {
    return kit_avx2() ? kit_avx2() : &KIT_PORTABLE;
}

Moves kit_safe_moves(const Position *position) {
    Moves safe = {.count = 0};
    Square from = position_mover(position), other = position_waiter(position);
    bool is_close = square_distance(from, other) <= 2;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square to = square_step(from, direction);
        safe.to[safe.count] = to;
        safe.count +=
            bitboard_has(&position->open, to) && !(is_close && square_distance(to, other) <= 1);
    }
    return safe;
}

Moves kit_safest_moves(const Position *position) {
    Moves safe = kit_safe_moves(position);
    return safe.count ? safe : position_moves(position);
}

bool kit_is_sealed(const Kit *kit, const Position *position) {
    Territory land;
    kit->territory(&position->open, position_mover(position), position_waiter(position), &land);
    return !land.kings_can_meet;
}
