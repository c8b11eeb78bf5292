/*
 * Depth-first branch and bound. The bound on the rest of a path is the number of squares along the
 * best chain of chambers ahead (Cuts.fillable). Steps with the highest bound are tried first, and
 * among those the ones with the fewest exits.
 *
 * The `search` strategy runs it with an allowance of nodes and takes the best path found so far.
 * Its moves depend on the order of the steps and on the nodes charged, so neither may change. The
 * solver only asks whether a path is long enough, and adds a table of proven bounds.
 */
#include "bots/engine/path.h"

#include <assert.h>

typedef enum { DEAD_ENDS_FIRST, DEAD_ENDS_LAST } DeadEnds;

/* Warnsdorff's rule: visit the squares with the fewest exits first. */
static inline Moves steps_by_fewest_exits(const Position *board, Square from, DeadEnds dead_ends) {
    Moves steps = {.count = 0};
    int ranks[DIRECTIONS];
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        Square to = square_step(from, direction);
        if (!bitboard_has(&board->open, to))
            continue;
        int exits = position_exits(board, to), place = steps.count++;
        int rank = exits == 0 && dead_ends == DEAD_ENDS_LAST ? DIRECTIONS : exits;
        for (; place > 0 && ranks[place - 1] > rank; place--) {
            ranks[place] = ranks[place - 1];
            steps.to[place] = steps.to[place - 1];
        }
        ranks[place] = rank;
        steps.to[place] = to;
    }
    return steps;
}

typedef struct {
    Position board; /* only its open squares are used */
    Path best;
    Square first_step; /* of the path being extended */
    int enough;        /* a path this long ends the search */
    int64_t last_node; /* the end of the allowance */
    bool gave_up;
    Budget *budget;
    ProofTable *table; /* may be NULL */
    const Kit *kit;    /* needed only with a table */
} PathSearch;

/* The table's key for a king's area, and the bounds known for it. */
typedef struct {
    ProofKey key;
    Bounds bounds;
} Probe;

/* Skips the table if the area has fewer squares than the `needed` steps. */
static inline Probe probe(const PathSearch *search, Square king, int needed) {
    Bitboard area;
    int room = search->kit->reach(&search->board.open, king, &area);
    Probe found = {proof_key(search->table, &area, king, king), {0, (uint8_t)room}};
    if (room >= needed)
        proof_table_find(search->table, found.key, &found.bounds);
    return found;
}

/* No path from `king` is longer than this. A bound below `needed` is not tightened further. */
static int upper_bound(const PathSearch *search, Square king, int needed) {
    int known = search->table ? probe(search, king, needed).bounds.high : MAX_PLIES;
    if (known < needed && search->table)
        return known;
    int fillable = path_find_cuts(&search->board.open, king, search->budget).fillable;
    return LESSER(known, fillable);
}

/* The search never gives up before it has a first step to offer. */
static bool is_worth_trying(PathSearch *search, int bound) {
    if (bound <= search->best.length || search->best.length >= search->enough)
        return false;
    const Budget *budget = search->budget;
    search->gave_up =
        search->best.length > 0 && (budget->is_spent || budget->nodes >= search->last_node);
    return !search->gave_up;
}

/* Records in the table what the search has proven about the rest of a path of `length` steps. */
static void remember(const PathSearch *search, Square king, int length, int64_t nodes) {
    Probe known = probe(search, king, 0);
    int rest = search->best.length - length;
    if (search->best.length >= search->enough)
        known.bounds.low = (uint8_t)GREATER(known.bounds.low, rest);
    else
        known.bounds.high = (uint8_t)LESSER(known.bounds.high, rest);
    proof_table_store(search->table, known.key, known.bounds, nodes);
}

/* Extends a path that has reached `from` in `length` steps, and cannot grow beyond `bound`. */
static void extend(PathSearch *search, Square from, int length, int bound) {
    if (length > search->best.length) {
        search->best.length = length;
        search->best.first_step = search->first_step;
    }
    int64_t began_at = search->budget->nodes;
    Bitboard *open = &search->board.open;
    Moves steps = steps_by_fewest_exits(&search->board, from, DEAD_ENDS_FIRST);
    /* Worked out lazily: most often the first step wastes nothing, and the rest are not needed. */
    int bounds[DIRECTIONS] = {0};
    for (int wanted = bound; is_worth_trying(search, wanted); wanted--) {
        for (int i = 0; i < steps.count && is_worth_trying(search, wanted); i++) {
            bitboard_remove(open, steps.to[i]);
            if (!bounds[i])
                bounds[i] =
                    length + 1 + upper_bound(search, steps.to[i], search->best.length - length);
            if (length == 0)
                search->first_step = steps.to[i];
            if (LESSER(bounds[i], bound) == wanted)
                extend(search, steps.to[i], length + 1, wanted);
            bitboard_add(open, steps.to[i]);
        }
    }
    if (search->table && !search->gave_up)
        remember(search, from, length, search->budget->nodes - began_at);
}

static Path find_path(const Bitboard *open, Square king, int at_most, int enough, int64_t allowance,
                      Budget *budget) {
    PathSearch search = {.board = {.open = *open},
                         .best = {.at_most = at_most},
                         .enough = enough,
                         .last_node = budget->nodes + LESSER(allowance, UNLIMITED - budget->nodes),
                         .budget = budget};
    extend(&search, king, 0, at_most);
    if (!search.gave_up && search.best.length < enough)
        search.best.at_most = search.best.length;
    assert(search.best.length <= search.best.at_most);
    return search.best;
}

Path path_longest(const Bitboard *open, Square king, int64_t allowance, Budget *budget) {
    int at_most = path_find_cuts(open, king, budget).fillable;
    return find_path(open, king, at_most, at_most, allowance, budget);
}

static RaceResult result_of(Path own, Path other) {
    if (own.length > other.at_most)
        return RACE_WON;
    return other.length >= own.at_most ? RACE_LOST : RACE_UNDECIDED;
}

RaceResult race_judge(const Position *position, int64_t allowance, Budget *budget) {
    const Bitboard *open = &position->open;
    Square kings[2] = {position_mover(position), position_waiter(position)};
    Path paths[2] = {{0}};
    for (int side = 0; side < 2; side++)
        paths[side].at_most = path_find_cuts(open, kings[side], budget).fillable;
    /* Search the favourite first. If its path beats the other's bound, that decides the race. */
    int favourite = paths[0].at_most <= paths[1].at_most;
    for (int i = 0; i < 2 && result_of(paths[0], paths[1]) == RACE_UNDECIDED; i++) {
        int side = favourite ^ i, enough = paths[!side].at_most + (side == 0);
        paths[side] = find_path(open, kings[side], paths[side].at_most, enough, allowance, budget);
    }
    return result_of(paths[0], paths[1]);
}

/* Does following Warnsdorff's rule, with no backtracking, give a path of `steps` steps? */
static bool greedy_path_exists(Position alone, Square from, int steps) {
    for (; steps > 0; steps--) {
        Moves next = steps_by_fewest_exits(&alone, from, DEAD_ENDS_LAST);
        if (next.count == 0)
            return false;
        from = next.to[0];
        bitboard_remove(&alone.open, from);
    }
    return true;
}

bool path_exists(const Racer *racer, const Bitboard *open, Square king, int steps) {
    Budget *budget = racer->budget;
    if (steps <= 0)
        return true;
    /* Pretend that a path one step too short is known, so that only longer ones are tried. */
    PathSearch search = {.board = {.open = *open},
                         .best = {.length = steps - 1},
                         .enough = steps,
                         .last_node = UNLIMITED,
                         .budget = budget,
                         .table = racer->table,
                         .kit = racer->kit};
    Probe known = probe(&search, king, steps);
    if (steps <= known.bounds.low || steps > known.bounds.high)
        return steps <= known.bounds.low;
    budget_spend(budget, 1);
    if (greedy_path_exists(search.board, king, steps)) {
        known.bounds.low = (uint8_t)steps;
    } else {
        known.bounds.high = (uint8_t)path_find_cuts(open, king, budget).fillable;
        if (steps <= known.bounds.high) {
            extend(&search, king, 0, steps);
            return search.best.length == steps;
        }
    }
    proof_table_store(racer->table, known.key, known.bounds, 0);
    return steps <= known.bounds.low;
}

/* The exact longest paths are seldom needed. */
bool race_is_won(const Racer *racer, const Position *position) {
    Square mover = position_mover(position), waiter = position_waiter(position);
    Bitboard ours, theirs;
    int our_most = racer->kit->reach(&position->open, mover, &ours);
    int their_most = racer->kit->reach(&position->open, waiter, &theirs);
    /* The king with the higher bound tries to outlast the other's. Failing lowers its own. */
    while (!racer->budget->is_spent) {
        if (our_most > their_most) {
            if (path_exists(racer, &ours, mover, their_most + 1))
                return true;
            our_most = their_most;
        } else {
            if (path_exists(racer, &theirs, waiter, our_most))
                return false;
            their_most = our_most - 1;
        }
    }
    return false;
}
