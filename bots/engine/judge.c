/*
 * The judge is the search of the `search` bot, with its tuned weights. A player needs only the best
 * move, but here every move is searched with a full window, so that their values can be compared.
 */
#include "bots/engine/judge.h"

#include "bots/engine/search/alphabeta.h"

#include <assert.h>
#include <math.h>

const char JUDGE_NAME[] = "search 1";

enum { FEWEST_TABLE_BITS = 10, MOST_TABLE_BITS = 22, BEST_ESTIMATE = SCORE_WON - 1 };

static const unsigned char TUNED[] = {
#include "bots/engine/search/tuned.weights.inc"
};

struct Judge {
    Weights weights;
    TranspositionTable table;
};

Judge *judge_new(int64_t nodes) {
    int bits = FEWEST_TABLE_BITS;
    while (bits < MOST_TABLE_BITS && INT64_C(8) << bits < nodes)
        bits++;
    Judge *judge = NEW(Judge);
    *judge = (Judge){weights_at_start(EVALUATION_WEIGHTS), transpositions_new(bits)};
    Error error = {0};
    weights_parse("search", EVALUATION_WEIGHTS, (const char *)TUNED, &judge->weights, &error);
    assert(!error.kind);
    return judge;
}

void judge_free(Judge *judge) {
    transpositions_free(&judge->table);
    free(judge);
}

/*
 * Squeezes a value into the range of scores, so that a square counts for most in a level game. The
 * same lead is safer when less of the board is left. The curve is flat enough to tell a bad
 * position from a worse one, and uses only arithmetic that rounds alike on every machine.
 */
static int score_of(double value, const Position *position) {
    const double USUAL_SWING = 200;
    double lead = value / (USUAL_SWING * sqrt(1 + bitboard_count(&position->open)));
    return (int)lround(BEST_ESTIMATE * lead / (1 + fabs(lead)));
}

static int move_value(AlphaBeta *search, const Position *position, Square to, int depth) {
    Square other_king = position_waiter(position);
    if (square_distance(to, other_king) <= 1)
        return to == other_king ? VALUE_WON : VALUE_LOST;
    Position after = position_after(*position, to);
    return -alphabeta_value(search, &after, depth, VALUE_LOST, VALUE_WON);
}

bool judge_rate(Judge *judge, const Position *position, Budget *budget, MoveScores *rated) {
    transpositions_clear(&judge->table);
    AlphaBeta search = {kit_best(), judge->weights.values, &judge->table, *budget};
    Moves moves = rated->moves = position_moves(position);
    int earlier[DIRECTIONS], values[DIRECTIONS], depth = 0;
    for (bool is_open = true; is_open && depth < MAX_PLIES; depth++) {
        for (int i = 0; i < moves.count; i++)
            values[i] = move_value(&search, position, moves.to[i], depth);
        if (search.budget.is_spent)
            break;
        is_open = false;
        for (int i = 0; i < moves.count; i++) {
            /* The evaluation favours whoever moved last, which the mean of two depths evens out. */
            double mean = depth ? (values[i] + earlier[i]) / 2.0 : values[i];
            rated->scores[i] = score_of(mean, position);
            earlier[i] = values[i];
            is_open = is_open || abs(values[i]) != VALUE_WON;
        }
    }
    *budget = search.budget;
    return depth > 0;
}
