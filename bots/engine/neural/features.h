/*
 * What the network sees of a position. Like the kit's fills, this is written once and compiled for
 * each instruction set. Whoever includes it first includes wide_avx2.h or wide_portable.h, and
 * defines window().
 *
 * Only squares that a king can reach are looked at. The board is turned so that the waiting king
 * lies between east and north-east of the mover, so the network need not learn every shape in eight
 * orientations.
 */
#pragma once

#include "base/memory.h"
#include "bots/engine/neural/network.h"

#include <assert.h>
#include <math.h>

enum { MOVER, WAITER, SIDES };

/* Who gets to each square first, and by how much. */
typedef struct {
    Wide area;          /* the open squares that either king can reach */
    Wide nearer[SIDES]; /* its territory */
    Wide secure[SIDES]; /* reached at least two steps before the other king */
    Wide close[SIDES];  /* within three steps */
    int steps_apart;    /* half the way between the kings, rounded up; 0 if they are sealed off */
} Survey;

enum { CLOSE_STEPS = 3 };

KERNEL int size_of(Wide set) {
    Bitboard stored = store(set);
    return count(&stored);
}

/* `a` and `b` are what each king can reach in `step` steps, whatever the other does. */
KERNEL Survey survey(Wide open, Wide mover, Wide waiter) {
    Wide a = both(grow(mover), open), b = both(grow(waiter), open), none = without(a, a);
    Survey land = {none, {none, none}, {none, none}, {a, b}, 0};
    int steps_apart = 1;
    for (int step = 1; !is_empty(without(either(a, b), land.area)); step++) {
        Wide next_a = both(grow(a), open), next_b = both(grow(b), open);
        steps_apart += is_empty(both(a, b));
        land.area = either(a, b);
        land.nearer[MOVER] = either(land.nearer[MOVER], without(a, b));
        land.nearer[WAITER] = either(land.nearer[WAITER], without(b, a));
        land.secure[MOVER] = either(land.secure[MOVER], without(a, next_b));
        land.secure[WAITER] = either(land.secure[WAITER], without(b, next_a));
        if (step <= CLOSE_STEPS) {
            land.close[MOVER] = a;
            land.close[WAITER] = b;
        }
        a = next_a;
        b = next_b;
    }
    land.steps_apart = is_empty(both(a, b)) ? 0 : steps_apart;
    return land;
}

/* For each square: is it in at least one, two and three of the sets added so far? */
typedef struct {
    Wide one, two, three;
} Tally;

KERNEL Tally tally(Tally so_far, Wide set) {
    return (Tally){either(so_far.one, set), either(so_far.two, both(so_far.one, set)),
                   either(so_far.three, both(so_far.two, set))};
}

/* The squares at which a path gets into trouble. */
typedef struct {
    Wide dead_ends; /* with one neighbour */
    Wide narrows;   /* with one or two */
    Wide cuts;      /* whose neighbours fall into groups that do not touch */
} Shapes;

KERNEL Shapes shapes_of(Wide area) {
    Wide up = north(area), down = south(area), none = without(area, area);
    const Wide around[DIRECTIONS] = {east(area), east(up),   up,   west(up),
                                     west(area), west(down), down, east(down)};
    Tally neighbours = {none, none, none}, groups = neighbours;
#pragma GCC unroll 8
    for (int i = 0; i < DIRECTIONS; i++)
        neighbours = tally(neighbours, around[i]);
        /* Yokoi's connectivity number: going round, a group begins after each closed side. */
#pragma GCC unroll 4
    for (int i = 0; i < DIRECTIONS; i += 2)
        groups =
            tally(groups, without(either(around[i + 1], around[(i + 2) % DIRECTIONS]), around[i]));
    return (Shapes){without(area, neighbours.two), without(area, neighbours.three), groups.two};
}

enum { SIDE_COUNTS = 10 };

/*
 * Edges and 2 x 2 blocks are counted by those that are missing. That says the same, but does not
 * simply grow with the territory, so it is easier to learn from.
 */
KERNEL void count_side(const Survey *land, const Shapes *shapes, int side,
                       int counts[SIDE_COUNTS]) {
    Wide own = land->nearer[side], up = north(own), upright_pairs = both(own, up);
    counts[0] = size_of(own);
    counts[1] = size_of(land->secure[side]);
    counts[2] = size_of(both(own, land->close[side]));
    counts[3] = size_of(without(own, east(own))) + size_of(without(own, up));
    counts[4] = size_of(without(own, east(up))) + size_of(without(own, west(up)));
    counts[5] = size_of(without(own, both(upright_pairs, east(upright_pairs))));
    counts[6] = 4 * size_of(both(own, shapes->dead_ends));
    counts[7] = 2 * size_of(both(own, shapes->narrows));
    counts[8] = 2 * size_of(both(own, shapes->cuts));
    counts[9] = size_of(both(own, grow(without(land->area, own)))); /* the frontier */
}

/* How to turn the board: first mirror it, and then swap its axes. */
typedef struct {
    bool mirrors_x, mirrors_y, swaps;
    int along, across; /* where the waiter then stands, seen from the mover */
} Orientation;

KERNEL Orientation orientation_of(Square mover, Square waiter) {
    int x = square_x(waiter) - square_x(mover), y = square_y(waiter) - square_y(mover);
    return (Orientation){x < 0, y<0, abs(y)> abs(x), GREATER(abs(x), abs(y)),
                         LESSER(abs(x), abs(y))};
}

enum { FLANKS = 4 };

/* The parts of the board that lie beyond both kings: behind each, and to either side. */
KERNEL void find_flanks(Wide area, Square mover, Square waiter, Orientation turn,
                        Wide flanks[FLANKS]) {
    int x[] = {square_x(mover), square_x(waiter)}, y[] = {square_y(mover), square_y(waiter)};
    Wide *by_x = flanks + (turn.swaps ? 2 : 0), *by_y = flanks + (turn.swaps ? 0 : 2);
    by_x[turn.mirrors_x] = both(area, first_columns(LESSER(x[0], x[1]) - 1));
    by_x[!turn.mirrors_x] = without(area, first_columns(GREATER(x[0], x[1])));
    by_y[turn.mirrors_y] = both(area, first_rows(LESSER(y[0], y[1]) - 1));
    by_y[!turn.mirrors_y] = without(area, first_rows(GREATER(y[0], y[1])));
}

/*
 * A lead is divided by the square root of the room, since that is how the game can still swing.
 * Other counts become shares of the room.
 */
KERNEL void measure(const Survey *land, Wide kings, const Wide flanks[FLANKS], int room,
                    int16_t *measures) {
    enum { ONE = 1 << MEASURE_BITS, FRACTION = 256, CLEAR_LEAD = 6 };
    int root = (int)sqrtf((float)((room + 4) * FRACTION));
    int per_root = 8 * ONE * FRACTION / root, per_room = 2 * ONE * FRACTION / (room + 4);
    Shapes shapes = shapes_of(either(land->area, kings));
    int counts[SIDES][SIDE_COUNTS];
    count_side(land, &shapes, MOVER, counts[MOVER]);
    count_side(land, &shapes, WAITER, counts[WAITER]);
    int16_t *next = measures;
#pragma GCC unroll 16
    for (int i = 0; i < SIDE_COUNTS; i++) {
        *next++ = (int16_t)((counts[MOVER][i] - counts[WAITER][i]) * per_root / FRACTION);
        *next++ = (int16_t)((counts[MOVER][i] + counts[WAITER][i]) * per_room / FRACTION - ONE);
    }
#pragma GCC unroll 4
    for (int i = 0; i < FLANKS; i++) {
        int all = size_of(flanks[i]), ours = size_of(both(flanks[i], land->nearer[MOVER])),
            theirs = size_of(both(flanks[i], land->nearer[WAITER]));
        *next++ = (int16_t)(ours * per_root / FRACTION);
        *next++ = (int16_t)(theirs * per_root / FRACTION);
        *next++ = (int16_t)((all - ours - theirs) * per_root / FRACTION);
    }
    int lead = counts[MOVER][0] - counts[WAITER][0];
    *next++ = (int16_t)((room - counts[MOVER][0] - counts[WAITER][0]) * per_root / FRACTION);
    *next++ = (int16_t)(GREATER(-CLEAR_LEAD, LESSER(lead, CLEAR_LEAD)) * ONE / 4);
    *next++ = (int16_t)(4 * root - 2 * ONE);
    *next++ = ONE; /* the bias */
    assert(next == measures + MEASURES);
}

/* A window is the 7 x 7 squares round a king, with a row in each of the first seven bytes. */
enum { WINDOW_ROWS = 7, ROW_CASES = 128 };

KERNEL uint64_t swap_bits(uint64_t bits, uint64_t mask, int distance) {
    uint64_t differing = (bits ^ bits >> distance) & mask;
    return bits ^ differing ^ differing << distance;
}

KERNEL uint64_t transposed(uint64_t window) {
    window = swap_bits(window, UINT64_C(0x00AA00AA00AA00AA), 7);
    window = swap_bits(window, UINT64_C(0x0000CCCC0000CCCC), 14);
    return swap_bits(window, UINT64_C(0x00000000F0F0F0F0), 28);
}

KERNEL uint64_t either_window(bool takes_first, uint64_t first, uint64_t second) {
    return second ^ ((first ^ second) & -(uint64_t)takes_first);
}

/* Without branches, since the orientation is hard to predict. */
KERNEL uint64_t turned(uint64_t window, Orientation turn) {
    window = transposed(either_window(turn.mirrors_y, __builtin_bswap64(window) >> 8, window));
    window = either_window(turn.mirrors_x, __builtin_bswap64(window) >> 8, window);
    return either_window(turn.swaps, window, transposed(window));
}

/* Numbers the cases of one pattern after those of the last. */
typedef struct {
    uint16_t *next;
    unsigned cases;
} PatternList;

KERNEL void add_pattern(PatternList *list, uint64_t which, unsigned cases) {
    *list->next++ = (uint16_t)(list->cases + which);
    list->cases += cases;
}

/* Two squares each way along the king's row and column, which is where its walls can run. */
KERNEL uint64_t cross_in(uint64_t window) {
    return (window >> 25 & 3) | (window >> 26 & 12) | (window >> 7 & 16) | (window >> 14 & 32) |
           (window >> 29 & 64) | (window >> 36 & 128);
}

KERNEL uint64_t neighbours_in(uint64_t window) {
    return (window >> 18 & 7) | (window >> 23 & 8) | (window >> 24 & 16) | (window >> 29 & 224);
}

KERNEL void find_patterns(const Survey *land, const Square kings[SIDES], Orientation turn, int room,
                          uint16_t *patterns) {
    enum { FAR = 7, CRAMPED = 24 };
    PatternList list = {patterns};
#pragma GCC unroll 2
    for (int side = 0; side < SIDES; side++) {
        uint64_t seen = turned(window(land->area, kings[side]), turn);
#pragma GCC unroll 8
        for (int row = 0; row < WINDOW_ROWS; row++)
            add_pattern(&list, seen >> 8 * row & (ROW_CASES - 1), ROW_CASES);
        add_pattern(&list, neighbours_in(seen), 256);
        add_pattern(&list, cross_in(seen), 256);
    }
    int offset = LESSER(turn.along, FAR) * 8 + LESSER(turn.across, FAR);
    int stage = LESSER(land->steps_apart, FAR) * 4 + (room > CRAMPED) * 2 + room % 2;
    add_pattern(&list, (unsigned)offset, 64);
    add_pattern(&list, (unsigned)stage, 32);
    assert(list.next == patterns + PATTERNS && list.cases == PATTERN_CASES);
}

/* Sealed off; two squares apart in each of three ways; behind a wall; and ever further apart. */
KERNEL int head_for(int steps_apart, Orientation turn) {
    if (steps_apart == 0)
        return 0;
    if (turn.along <= 2)
        return steps_apart == 1 ? 1 + turn.across : 4;
    return LESSER(turn.along + 2, HEADS - 1);
}

KERNEL void describe(const Position *position, NetInputs *features) {
    Square mover = position_mover(position), waiter = position_waiter(position);
    Orientation turn = orientation_of(mover, waiter);
    Survey land = survey(load(&position->open), only(mover), only(waiter));
    int room = size_of(land.area);
    Wide flanks[FLANKS];
    find_flanks(land.area, mover, waiter, turn, flanks);
    find_patterns(&land, (Square[]){mover, waiter}, turn, room, features->patterns);
    measure(&land, either(only(mover), only(waiter)), flanks, room, features->measures);
    features->head = (uint8_t)head_for(land.steps_apart, turn);
    features->is_sealed = land.steps_apart == 0;
}
