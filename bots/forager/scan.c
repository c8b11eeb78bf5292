#include "bots/forager/scan.h"

#include "base/memory.h"
#include "bots/forager/traits.h"

#include <math.h>

enum { SQUARES_WITHIN_TWO = 24 };

/* The open squares within two steps of an open one, as the crow flies. */
static int room_around(const Position *position, Square square) {
    int row = square / 16, room = -1;
    uint64_t columns = (UINT64_C(0x1F) << square % 16 >> 2) & 0xFFFF;
    for (int y = GREATER(row - 2, 0); y <= LESSER(row + 2, position->size - 1); y++)
        room += __builtin_popcountll(position->open.words[y / 4] >> y % 4 * 16 & columns);
    return room;
}

/* A square is worth 1 for the turn it gives, and more or less for what is open round it. */
static double gain_at(const Position *position, Square square, const double *traits,
                      bool is_sealed_off) {
    double room = room_around(position, square) / (double)SQUARES_WITHIN_TWO;
    double exits = position_exits(position, square) / (double)DIRECTIONS;
    return 1 + traits[is_sealed_off ? TRAIT_SEALED_ROOM : TRAIT_ROOM] * room +
           traits[is_sealed_off ? TRAIT_SEALED_EXITS : TRAIT_EXITS] * exits;
}

static double pull_of_opponent(int steps_away, const double *traits, Mood mood) {
    if (steps_away == 1)
        return -traits[TRAIT_BESIDE];
    return steps_away <= BONUS_STEPS ? traits[TRAIT_EXPLORE_BONUS + mood] : 0;
}

void scan_board(const Kit *kit, const Position *position, const double *traits, Mood mood,
                bool is_sealed_off, Scan *scan) {
    uint8_t from_opponent[256];
    kit->distances(&position->open, position_waiter(position), from_opponent);
    kit->distances(&position->open, position_mover(position), scan->turns);
    long range = lround(traits[TRAIT_RANGE]);
    scan->best = 0;
    for (int i = 0; i < 256; i++) {
        int turns = scan->turns[i];
        scan->scores[i] = -INFINITY;
        if (turns == 0 || turns > range)
            continue;
        double gain = gain_at(position, (Square)i, traits, is_sealed_off) +
                      pull_of_opponent(from_opponent[i], traits, mood);
        scan->scores[i] = (gain - traits[TRAIT_TRAVEL] * turns) / turns;
        if (scan->scores[i] > scan->scores[scan->best])
            scan->best = (Square)i;
    }
}

Square scan_heading(const Kit *kit, const Position *position, const Scan *scan) {
    if (scan->turns[scan->best] == 1)
        return scan->best;
    uint8_t to_go[256];
    kit->distances(&position->open, scan->best, to_go);
    Square from = position_mover(position), heading = from;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square step = square_step(from, direction);
        if (to_go[step] < scan->turns[scan->best] && scan->scores[step] > scan->scores[heading])
            heading = step;
    }
    return heading;
}
