#include "bots/engine/search/alphabeta.h"

#include "base/memory.h"
#include "bots/engine/search/race.h"

/* The other king, two steps off, can guard no more of a king's exits than this. */
enum { MOST_GUARDED_EXITS = 3 };

int64_t alphabeta_race_allowance(int depth) {
    return INT64_C(16) << LESSER(depth, 48);
}

static int guess(Search *search, const Position *position) {
    Terms terms = evaluation_terms(position, search->kit, &search->effort);
    return evaluation_weigh(&terms, search->weights);
}

static int leaf_value(Search *search, const Position *position) {
    bool is_cornered = position_exits(position, position_mover(position)) <= MOST_GUARDED_EXITS &&
                       kit_safe_moves(position).count == 0;
    return is_cornered ? VALUE_LOST : guess(search, position);
}

/* Two walks searched apart cost their sum, where taking turns would cost their product. */
static int race_value(Search *search, const Position *position, int depth) {
    RaceResult result = race_judge(position, alphabeta_race_allowance(depth), &search->effort);
    return result == RACE_UNDECIDED ? guess(search, position) : result * VALUE_WON;
}

static void bring_to_front(Moves *moves, int place) {
    Square move = moves->to[place];
    for (; place > 0; place--)
        moves->to[place] = moves->to[place - 1];
    moves->to[0] = move;
}

/* Brings to `place` the likeliest of the moves from there on. A cutoff spares sorting the rest. */
static Square pick_move(Moves *moves, int place, const int64_t *cutoffs, const Finding *known) {
    int best = place;
    for (int i = place; i < moves->count; i++) {
        if (known && moves->to[i] == known->move) {
            best = i;
            break;
        }
        best = cutoffs[moves->to[i]] > cutoffs[moves->to[best]] ? i : best;
    }
    Square move = moves->to[best];
    moves->to[best] = moves->to[place];
    return moves->to[place] = move;
}

/* Later moves are seldom better, and an empty window is the cheapest way to show it. */
static int move_value(Search *search, const Position *position, Square move, bool is_first,
                      int depth, int alpha, int beta) {
    Position next = position_after(*position, move);
    if (!is_first && depth > 1 && beta > alpha + 1) {
        int bound = -alphabeta_value(search, &next, depth - 1, -alpha - 1, -alpha);
        if (bound <= alpha || bound >= beta)
            return bound;
    }
    return -alphabeta_value(search, &next, depth - 1, -beta, -alpha);
}

static Finding try_moves(Search *search, const Position *position, const Finding *known, int depth,
                         int alpha, int beta) {
    Moves moves = kit_safe_moves(position);
    int64_t *cutoffs = search->cutoffs[position_turn(position)];
    Finding best = {.value = VALUE_LOST};
    for (int i = 0; i < moves.count && best.value < beta && !search->effort.is_spent; i++) {
        Square move = pick_move(&moves, i, cutoffs, i == 0 ? known : NULL);
        int value =
            move_value(search, position, move, i == 0, depth, GREATER(alpha, best.value), beta);
        if (i == 0 || value > best.value)
            best = (Finding){.value = value, .move = move};
    }
    best.is_floor = best.value > alpha;
    best.is_ceiling = best.value < beta;
    if (!best.is_ceiling)
        cutoffs[best.move] += (int64_t)depth * depth;
    return best;
}

/* A proof holds at every depth. */
static bool settles(const Finding *known, int depth, int alpha, int beta) {
    if (known->value == VALUE_WON || known->value == VALUE_LOST)
        return true;
    return known->depth >= depth && (known->is_floor || known->value <= alpha) &&
           (known->is_ceiling || known->value >= beta);
}

int alphabeta_value(Search *search, const Position *position, int depth, int alpha, int beta) {
    search->positions++;
    effort_spend(&search->effort, 1);
    if (depth == 0)
        return leaf_value(search, position);
    /* This near the leaves, the table and the look for a race cost more than they save. */
    if (depth == 1)
        return try_moves(search, position, NULL, depth, alpha, beta).value;
    uint64_t key = transpositions_key(position);
    const Finding *known = search->table ? transpositions_find(search->table, key) : NULL;
    if (known && settles(known, depth, alpha, beta))
        return known->value;
    Finding found = kit_is_sealed(search->kit, position)
                        ? (Finding){.value = race_value(search, position, depth),
                                    .is_floor = true,
                                    .is_ceiling = true}
                        : try_moves(search, position, known, depth, alpha, beta);
    found.key = key;
    found.depth = (uint8_t)depth;
    if (search->table && !search->effort.is_spent)
        transpositions_store(search->table, found);
    return found.value;
}

/* Keeps the best move in front, so that even a search that is broken off has improved the order.
 * If all moves lose, the one that took longest to refute stays there. */
static int rank_moves(Search *search, const Position *position, Moves *moves, int depth) {
    int best = VALUE_LOST;
    for (int i = 0; i < moves->count && best < VALUE_WON; i++) {
        int value = move_value(search, position, moves->to[i], i == 0, depth, best, VALUE_WON);
        if (search->effort.is_spent) {
            /* A move of unknown worth beats those that are known to lose. */
            bring_to_front(moves, best == VALUE_LOST ? i : 0);
            break;
        }
        if (value > best) {
            best = value;
            bring_to_front(moves, i);
        }
    }
    return best;
}

Choice alphabeta_deepen(Search *search, const Position *position, int max_depth) {
    Moves moves = kit_safe_moves(position);
    Choice choice = {0};
    while (choice.depth < max_depth && abs(choice.value) != VALUE_WON) {
        int value = rank_moves(search, position, &moves, choice.depth + 1);
        if (search->effort.is_spent)
            break;
        choice = (Choice){.value = value, .depth = choice.depth + 1};
    }
    choice.move = moves.to[0];
    return choice;
}
