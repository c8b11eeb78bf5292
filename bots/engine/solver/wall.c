/*
 * The other king is replaced by a wave (kit.h) that makes all its moves at once. The walker keeps
 * out of the wave's reach, so each of its steps is legal and safe in every real game. The wave
 * keeps away from the walker, since a king that stepped next to it would be captured.
 */
#include "bots/engine/solver/wall.h"

/* The most steps to look at; and how many squares short a step may seem, and still be tried. */
enum { MOST_STEPS = 150, SHORTFALL = 1 };

typedef struct {
    const Racer *racer;
    Square other_start;
    int steps_left;
} Walk;

typedef struct {
    Chase chase;
    Bitboard open;
    Square king;
    int their_moves; /* so far */
} Step;

/* The steps that outlast the other king, if it can make `their_most` moves in all. */
static int steps_needed(const Step *step, int their_most) {
    return their_most - step->their_moves + 1;
}

static int squares_to_spare(const Step *step) {
    return step->chase.our_count - steps_needed(step, step->chase.their_count);
}

static bool wins_race(const Walk *walk, const Step *step) {
    const Chase *chase = &step->chase;
    if (squares_to_spare(step) >= 0 &&
        path_exists(walk->racer, &chase->ours, step->king, steps_needed(step, chase->their_count)))
        return true;
    int most = path_find_cuts(&chase->theirs, walk->other_start, walk->racer->budget).fillable;
    return most < chase->their_count &&
           path_exists(walk->racer, &chase->ours, step->king, steps_needed(step, most));
}

/* A step that closes the wall comes first, since it is the quickest to judge. */
static int rank_of(const Step *step) {
    return squares_to_spare(step) + (step->chase.is_sealed ? MAX_PLIES : 0);
}

/* Returns how many of the next steps are worth trying, and lists those from best to worst. */
static int find_steps(Walk *walk, const Step *from, Step steps[DIRECTIONS],
                      const Step *ranked[DIRECTIONS]) {
    int count = 0;
    for (Bitboard left = from->chase.steps; !bitboard_is_empty(&left) && walk->steps_left > 0;) {
        Step *step = &steps[count];
        step->king = bitboard_take_first(&left);
        step->open = from->open;
        step->their_moves = from->their_moves + 1;
        bitboard_remove(&step->open, step->king);
        walk->racer->kit->chase(&step->open, step->king, &from->chase.wave, &step->chase);
        walk->steps_left--;
        if (squares_to_spare(step) < -SHORTFALL)
            continue;
        int place = count++;
        for (; place > 0 && rank_of(ranked[place - 1]) < rank_of(step); place--)
            ranked[place] = ranked[place - 1];
        ranked[place] = step;
    }
    return count;
}

static bool walks_to_win(Walk *walk, const Step *from) {
    /* Each of the other king's moves needs a square of the wave to itself. */
    if (from->chase.wave_count < from->their_moves)
        return true;
    if (from->chase.is_sealed)
        return wins_race(walk, from);
    Step steps[DIRECTIONS];
    const Step *ranked[DIRECTIONS];
    int count = find_steps(walk, from, steps, ranked);
    budget_spend(walk->racer->budget, 1);
    for (int i = 0; i < count; i++)
        if (walks_to_win(walk, ranked[i]))
            return true;
    return false;
}

bool wall_wins(const Racer *racer, const Position *position) {
    Walk walk = {racer, position_waiter(position), MOST_STEPS};
    Step start = {.open = position->open, .king = position_mover(position)};
    bitboard_add(&start.chase.wave, walk.other_start);
    Moves safe = kit_safe_moves(position);
    for (int i = 0; i < safe.count; i++)
        bitboard_add(&start.chase.steps, safe.to[i]);
    return walks_to_win(&walk, &start);
}
