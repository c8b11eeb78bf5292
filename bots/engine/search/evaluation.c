#include "bots/engine/search/evaluation.h"

/* Finding chambers costs as much as many nodes, and pays only when few squares are left to win. */
enum { CHAMBERS_MATTER_BELOW = 40 };

/* In hundredths of a square. The centre's term is about ten for a step on an empty board. */
const Weight EVALUATION_WEIGHTS[TERMS + 1] = {
    [TERM_TERRITORY] = {"territory", 100, 20, 200}, [TERM_TIES] = {"ties", 0, -100, 100},
    [TERM_ROOM] = {"room", 0, -100, 400},           [TERM_MOBILITY] = {"mobility", 25, -100, 200},
    [TERM_CENTRE] = {"centre", 5, -20, 100},        [TERM_CHAMBERS] = {"chambers", 100, 0, 400},
    [TERM_SEALED] = {"sealed", 500, 0, 6000},
};

/* The Manhattan distance, in half squares. */
static int distance_from_centre(Square king, int size) {
    return __builtin_abs(2 * square_x(king) - size - 1) +
           __builtin_abs(2 * square_y(king) - size - 1);
}

static int centre_lead(const Position *position) {
    int size = position->size, area = size * size;
    int lead = distance_from_centre(position_waiter(position), size) -
               distance_from_centre(position_mover(position), size);
    return 5 * lead * (area - position->plies) / area;
}

/* Each block is counted at its lower left square. A row is 16 bits, and its last is never set. */
static int room(const Bitboard *territory) {
    const uint64_t *rows = territory->words;
    Bitboard blocks;
    for (int i = 0; i < 4; i++) {
        uint64_t upright_pairs = rows[i] & (rows[i] >> 16 | (i < 3 ? rows[i + 1] << 48 : 0));
        blocks.words[i] = upright_pairs & upright_pairs >> 1;
    }
    return bitboard_count(&blocks);
}

/* The squares of its territory that a king must give up, whichever chambers it chooses. */
static int stranded(const Bitboard *territory, Square king, Budget *budget) {
    Cuts cuts = path_find_cuts(territory, king, budget);
    return cuts.reachable - cuts.fillable;
}

Terms evaluation_terms(const Position *position, const Kit *kit, Budget *budget) {
    Square mover = position_mover(position), waiter = position_waiter(position);
    Territory land;
    kit->territory(&position->open, mover, waiter, &land);
    Terms terms = {{
        [TERM_TERRITORY] = land.nearer_count[0] - land.nearer_count[1],
        [TERM_TIES] = land.tied_count,
        [TERM_ROOM] = room(&land.nearer[0]) - room(&land.nearer[1]),
        [TERM_MOBILITY] = position_exits(position, mover) - position_exits(position, waiter),
        [TERM_CENTRE] = land.kings_can_meet ? centre_lead(position) : 0,
    }};
    if (!land.kings_can_meet ||
        land.nearer_count[0] + land.nearer_count[1] + land.tied_count < CHAMBERS_MATTER_BELOW) {
        terms.of[TERM_CHAMBERS] = stranded(&land.nearer[1], waiter, budget);
        terms.of[TERM_CHAMBERS] -= stranded(&land.nearer[0], mover, budget);
    }
    /* With equal room, the mover runs out first. */
    if (!land.kings_can_meet)
        terms.of[TERM_SEALED] = terms.of[TERM_TERRITORY] + terms.of[TERM_CHAMBERS] > 0 ? 1 : -1;
    return terms;
}

int evaluation_weigh(const Terms *terms, const double weights[TERMS]) {
    double sum = 0;
    for (Term term = 0; term < TERMS; term++)
        sum += weights[term] * terms->of[term];
    return (int)sum;
}
