/*
 * The judge is the search of the `neural` bot, with the shipped network. A player needs only the
 * best move, but here every move is searched with a full window, so that their values can be
 * compared.
 */
#include "bots/engine/judge.h"

#include "bots/engine/neural/selective.h"

const char JUDGE_NAME[] = "neural 1";

struct Judge {
    TranspositionTable table;
};

Judge *judge_new(int64_t nodes) {
    Judge *judge = NEW(Judge);
    judge->table = transpositions_for(nodes);
    return judge;
}

void judge_free(Judge *judge) {
    transpositions_free(&judge->table);
    free(judge);
}

static int move_value(Selective *search, const Position *position, Square to, int depth) {
    Square other_king = position_waiter(position);
    if (square_distance(to, other_king) <= 1)
        return to == other_king ? VALUE_WON : VALUE_LOST;
    Position after = position_after(*position, to);
    return -selective_value(search, &after, depth, VALUE_LOST, VALUE_WON);
}

bool judge_rate(Judge *judge, const Position *position, Budget *budget, MoveScores *rated) {
    transpositions_clear(&judge->table);
    Selective search = {network_shipped(), inference_for(kit_best()), &judge->table, budget};
    Moves moves = rated->moves = position_moves(position);
    int values[DIRECTIONS], depth = 0;
    for (bool is_open = true; is_open && depth < MAX_PLIES; depth++) {
        for (int i = 0; i < moves.count; i++)
            values[i] = move_value(&search, position, moves.to[i], depth);
        if (budget->is_spent)
            break;
        is_open = false;
        for (int i = 0; i < moves.count; i++) {
            rated->scores[i] = score_of_chance(value_chance(values[i]));
            is_open = is_open || !value_is_proven(values[i]);
        }
    }
    return depth > 0;
}
