/*
 * `search` comes from a Chinese-checkers player, with alpha-beta added (alphabeta.h). It spends a
 * fixed budget of nodes on each move, so it looks deeper as the squares run out, until it sees the
 * end of the game. Once the kings are sealed off it follows its longest path.
 */
#include "base/memory.h"
#include "bots/engine/search/alphabeta.h"
#include "bots/strategy.h"

enum { DEPTH, NODES, TIME };
enum { USUAL_NODES = 200000, FEWEST_TABLE_BITS = 10, MOST_TABLE_BITS = 20 };

static const unsigned char TUNED[] = {
#include "bots/engine/search/tuned.weights.inc"
};

static int64_t node_limit(const SettingValues *settings) {
    const int *given = settings->numbers;
    if (given[NODES])
        return given[NODES];
    return given[DEPTH] || given[TIME] ? UNLIMITED : USUAL_NODES;
}

/* Most nodes are leaves, which take no slot, and a small table stays in the cache. */
static void *open_table(const SettingValues *settings, Error *error) {
    (void)error;
    int bits = FEWEST_TABLE_BITS;
    while (bits < MOST_TABLE_BITS && INT64_C(8) << bits < node_limit(settings))
        bits++;
    TranspositionTable *table = NEW(TranspositionTable);
    *table = transpositions_new(bits);
    return table;
}

static void close_table(void *table) {
    transpositions_free(table);
    free(table);
}

static Square best_move(AlphaBeta *search, const Position *position, int depth) {
    if (!kit_is_sealed(search->kit, position))
        return alphabeta_deepen(search, position, depth).move;
    return path_longest(&position->open, position_mover(position), alphabeta_race_allowance(depth),
                        &search->budget)
        .first_step;
}

static bool is_before(void *deadline) {
    return clock_steady() < *(const Micros *)deadline;
}

static Square choose(Turn *turn) {
    Moves safe = kit_safe_moves(&turn->position);
    if (safe.count <= 1)
        return safe.count ? safe.to[0] : position_moves(&turn->position).to[0];
    const int *given = turn->settings->numbers;
    Micros own_deadline = given[TIME] ? clock_steady() + MILLISECONDS(given[TIME]) : UNLIMITED;
    /*
     * With the last move's proofs, every move of a lost position would look equally bad. A fresh
     * search finds the one that holds out longest, and the opponent may miss the win.
     */
    transpositions_clear(turn->state);
    Micros stop_at = LESSER(own_deadline, turn->deadline);
    AlphaBeta search = {.kit = turn->kit,
                        .weights = turn->weights,
                        .table = turn->state,
                        .budget = {node_limit(turn->settings), is_before, &stop_at}};
    Square move = best_move(&search, &turn->position, given[DEPTH] ? given[DEPTH] : MAX_PLIES);
    turn->was_cut_short = search.budget.is_cancelled && turn->deadline < own_deadline;
    return move;
}

const Strategy STRATEGY_SEARCH = {
    .name = "search",
    .summary = "Alpha-beta over territory, mobility, centre and chambers; exact in the endgame",
    .thinks = true,
    .demo_settings = "nodes=10000",
    .settings = {[DEPTH] = {"depth", "the most plies to look ahead; 0 for no limit", 0, MAX_PLIES},
                 [NODES] = {"nodes", "the most nodes for a move; 200000 if no limit is given", 0,
                            INT32_MAX},
                 [TIME] = {"time", "the most ms for a move, so games vary; 0 for no limit", 0,
                           INT32_MAX},
                 WEIGHTS_SETTING},
    .weights = EVALUATION_WEIGHTS,
    .tuned = TUNED,
    .choose = choose,
    .open = open_table,
    .close = close_table,
};
