/*
 * `search` comes from a Chinese-checkers player, with alpha-beta added (alphabeta.h). It spends a
 * fixed budget of nodes on each move, so it looks deeper as the squares run out, until it sees the
 * end of the game. Once the kings are sealed off it follows its longest path.
 */
#include "bots/engine/search/alphabeta.h"
#include "bots/engine/thinking.h"

enum { USUAL_NODES = 200000 };

static const unsigned char TUNED[] = {
#include "bots/engine/search/tuned.weights.inc"
};

static void *open_table(const SettingValues *settings, Error *error) {
    (void)error;
    return thinking_table_new(settings, USUAL_NODES);
}

static Choice deepen(const Turn *turn, int max_depth, Budget *budget) {
    /*
     * With the last move's proofs, every move of a lost position would look equally bad. A fresh
     * search finds the one that holds out longest, and the opponent may miss the win.
     */
    transpositions_clear(turn->state);
    AlphaBeta search = {turn->kit, turn->weights, turn->state, *budget};
    Choice choice = alphabeta_deepen(&search, &turn->position, max_depth);
    *budget = search.budget;
    return choice;
}

static Square choose(Turn *turn) {
    return think(turn, USUAL_NODES, deepen).move;
}

const Strategy STRATEGY_SEARCH = {
    .name = "search",
    .summary = "Alpha-beta over territory, mobility, centre and chambers; exact in the endgame",
    .thinks = true,
    .demo_settings = "nodes=10000",
    .settings = {LIMIT_SETTINGS(200000), WEIGHTS_SETTING},
    .weights = EVALUATION_WEIGHTS,
    .tuned = TUNED,
    .choose = choose,
    .open = open_table,
    .close = thinking_table_free,
};
