#include "bots/engine/search/alphabeta.h"

#include <assert.h>

static int evaluate(AlphaBeta *search, const Position *position) {
    Terms terms = evaluation_terms(position, search->kit, &search->budget);
    return evaluation_weigh(&terms, search->weights);
}

/* Searching the two kings' paths separately costs their sum, rather than their product. */
static int race_value(AlphaBeta *search, const Position *position, int depth) {
    RaceResult result = race_judge(position, race_allowance(depth), &search->budget);
    return result == RACE_UNDECIDED ? evaluate(search, position) : result * VALUE_WON;
}

static void bring_to_front(Moves *moves, int place) {
    Square move = moves->to[place];
    for (; place > 0; place--)
        moves->to[place] = moves->to[place - 1];
    moves->to[0] = move;
}

/*
 * One step of a selection sort, so that a cutoff saves sorting the rest. The table's move comes
 * first, and then the moves with the best history.
 */
static Square pick_move(Moves *moves, int place, const int64_t *cutoffs, const TableEntry *known) {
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

/* Principal variation search: later moves get a null window first. */
static int move_value(AlphaBeta *search, const Position *position, Square move, bool is_first,
                      int depth, int alpha, int beta) {
    Position next = position_after(*position, move);
    if (!is_first && depth > 1 && beta > alpha + 1) {
        int bound = -alphabeta_value(search, &next, depth - 1, -alpha - 1, -alpha);
        if (bound <= alpha || bound >= beta)
            return bound;
    }
    return -alphabeta_value(search, &next, depth - 1, -beta, -alpha);
}

static TableEntry try_moves(AlphaBeta *search, const Position *position, const TableEntry *known,
                            int depth, int alpha, int beta) {
    Moves moves = kit_safe_moves(position);
    int64_t *cutoffs = search->cutoffs[position_turn(position)];
    TableEntry best = {.value = VALUE_LOST};
    for (int i = 0; i < moves.count && best.value < beta && !search->budget.is_spent; i++) {
        Square move = pick_move(&moves, i, cutoffs, i == 0 ? known : NULL);
        int value =
            move_value(search, position, move, i == 0, depth, GREATER(alpha, best.value), beta);
        if (i == 0 || value > best.value)
            best = (TableEntry){.value = value, .move = move};
    }
    best.is_lower_bound = best.value > alpha;
    best.is_upper_bound = best.value < beta;
    if (!best.is_upper_bound)
        cutoffs[best.move] += (int64_t)depth * depth;
    return best;
}

int alphabeta_value(AlphaBeta *search, const Position *position, int depth, int alpha, int beta) {
    search->positions++;
    budget_spend(&search->budget, 1);
    if (depth == 0)
        return kit_is_cornered(position) ? VALUE_LOST : evaluate(search, position);
    /* This near the leaves, probing the table and testing for a race cost more than they save. */
    if (depth == 1)
        return try_moves(search, position, NULL, depth, alpha, beta).value;
    uint64_t key = transpositions_key(position);
    const TableEntry *known = search->table ? transpositions_find(search->table, key) : NULL;
    if (known && entry_settles(known, depth, alpha, beta))
        return known->value;
    TableEntry found = kit_is_sealed(search->kit, position)
                           ? (TableEntry){.value = race_value(search, position, depth),
                                          .is_lower_bound = true,
                                          .is_upper_bound = true}
                           : try_moves(search, position, known, depth, alpha, beta);
    found.key = key;
    found.depth = (uint8_t)depth;
    if (search->table && !search->budget.is_spent)
        transpositions_store(search->table, found);
    return found.value;
}

/*
 * Searches the root. The best move is kept in front, so even an unfinished search improves the
 * choice. If all moves lose, the one that took the deepest search to refute stays there.
 */
static int search_root(AlphaBeta *search, const Position *position, Moves *moves, int depth) {
    int best = VALUE_LOST;
    for (int i = 0; i < moves->count && best < VALUE_WON; i++) {
        int value = move_value(search, position, moves->to[i], i == 0, depth, best, VALUE_WON);
        if (search->budget.is_spent) {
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

Choice alphabeta_deepen(AlphaBeta *search, const Position *position, int max_depth) {
    Moves moves = kit_safe_moves(position);
    assert(moves.count > 0);
    Choice choice = {0};
    while (choice.depth < max_depth && abs(choice.value) != VALUE_WON) {
        int value = search_root(search, position, &moves, choice.depth + 1);
        if (search->budget.is_spent)
            break;
        choice = (Choice){.value = value, .depth = choice.depth + 1};
    }
    choice.move = moves.to[0];
    return choice;
}
