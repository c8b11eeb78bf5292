/*
 * A position's label is its TD(lambda) return: a blend of what the search made of it with what the
 * searches on later moves did. That is far less noisy than the game's result alone.
 *
 * Most positions that a search evaluates follow a bad move, and a good game has none of those. So
 * beside the game, some random side steps are labelled too, by a search alone.
 */
#include "bots/train/selfplay.h"

static const double LAMBDA = 0.85;
/* The share of moves that are random, so that games differ; and of those with a side step. */
static const double RANDOM_MOVES = 0.02, SIDE_STEPS = 0.3;
/* Once a side is this sure of winning, most moves are played quickly and not learnt from. */
static const double DECIDED = 0.99;

/* The solver needs the small boards, which no tournament uses. */
static const uint8_t SIZES[] = {6, 7, 7, 8, 8, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 14, 15};

enum { RACE_DEPTH = 6, HASTE = 16, KEPT_WHEN_DECIDED = 4 };

typedef struct {
    Selective search;
    int nodes;
    Rng rng;
} Player;

static Square any_square(Rng *rng, int size) {
    int x = 1 + rng_below(rng, size);
    return square_at(x, 1 + rng_below(rng, size));
}

static Position any_start(Rng *rng) {
    Opening opening = {SIZES[rng_below(rng, COUNT_OF(SIZES))]};
    while (square_distance(opening.starts[0], opening.starts[1]) < 2)
        for (int seat = 0; seat < SEATS; seat++)
            opening.starts[seat] = any_square(rng, opening.size);
    return position_start(opening);
}

static bool is_over(const Position *position) {
    return kit_safe_moves(position).count == 0 || kit_is_sealed(kit_best(), position);
}

static Square any_move(Player *player, const Position *position) {
    Moves safe = kit_safe_moves(position);
    return safe.to[rng_below(&player->rng, safe.count)];
}

/* For a game that is over. A race that is too hard to prove goes to the longer path found. */
static bool is_won(const Position *position) {
    Budget budget = {UNLIMITED};
    int64_t allowance = race_allowance(RACE_DEPTH);
    if (kit_safe_moves(position).count == 0)
        return false;
    RaceResult result = race_judge(position, allowance, &budget);
    if (result != RACE_UNDECIDED)
        return result == RACE_WON;
    return path_longest(&position->open, position_mover(position), allowance, &budget).length >
           path_longest(&position->open, position_waiter(position), allowance, &budget).length;
}

static double chance_in(Player *player, const Position *position, int nodes, Square *best) {
    if (is_over(position))
        return is_won(position);
    *player->search.budget = (Budget){nodes};
    Choice choice = selective_deepen(&player->search, position, MAX_PLIES);
    *best = choice.move;
    return value_chance(choice.value);
}

static void step_aside(Player *player, Position position, Samples *samples) {
    do
        position = position_after(position, any_move(player, &position));
    while (!is_over(&position) && rng_below(&player->rng, 3) == 0);
    Square best;
    if (kit_safe_moves(&position).count > 0)
        LIST_PUSH(samples,
                  (Sample){position, (float)chance_in(player, &position, player->nodes, &best)});
}

typedef struct {
    Sample sample;
    bool is_kept;
    bool was_left_at_random; /* so the rest of the game says nothing about it */
} Step;

static void label(Step *steps, int count, Samples *samples) {
    for (int i = count - 1; i >= 0; i--) {
        Sample *sample = &steps[i].sample;
        if (i + 1 < count && !steps[i].was_left_at_random)
            sample->chance =
                (float)((1 - LAMBDA) * sample->chance + LAMBDA * (1 - steps[i + 1].sample.chance));
        if (steps[i].is_kept)
            LIST_PUSH(samples, *sample);
    }
}

void selfplay_game(const NeuralNet *network, int nodes, Rng rng, Samples *samples) {
    TranspositionTable table = transpositions_for(nodes);
    Budget budget;
    Player player = {{network, inference_for(kit_best()), &table, &budget}, nodes, rng};
    Step steps[MAX_PLIES];
    int count = 0;
    bool is_decided = false;
    for (Position position = any_start(&player.rng);;) {
        Step *step = &steps[count++];
        Square move = 0;
        bool is_last = is_over(&position);
        bool is_kept = !is_decided || is_last || rng_below(&player.rng, KEPT_WHEN_DECIDED) == 0;
        double chance = chance_in(&player, &position, is_kept ? nodes : nodes / HASTE, &move);
        *step = (Step){{position, (float)chance}, is_kept && kit_safe_moves(&position).count > 0};
        if (is_last)
            break;
        if (is_kept && rng_fraction(&player.rng) < SIDE_STEPS)
            step_aside(&player, position, samples);
        is_decided = chance > DECIDED || chance < 1 - DECIDED;
        step->was_left_at_random = rng_fraction(&player.rng) < RANDOM_MOVES;
        position = position_after(position,
                                  step->was_left_at_random ? any_move(&player, &position) : move);
    }
    label(steps, count, samples);
    transpositions_free(&table);
}
