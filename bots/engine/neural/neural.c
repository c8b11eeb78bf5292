/* `neural` plays by a selective alpha-beta search (selective.h) over a network (network.h). */
#include "bots/engine/neural/selective.h"
#include "bots/engine/thinking.h"
#include "referee/game/analysis.h"

enum { USUAL_NODES = 50000, GLANCE_DEPTH = 2 };

static void *open_table(const SettingValues *settings, Error *error) {
    (void)error;
    return thinking_table_new(settings, USUAL_NODES);
}

/* The table is kept from move to move, since it holds most of the next search's start. */
static void begin_game(void *table) {
    transpositions_clear(table);
}

static Selective search_for(const Turn *turn, Budget *budget) {
    return (Selective){turn->network ? turn->network : network_shipped(), inference_for(turn->kit),
                       turn->state, budget};
}

static Choice deepen(const Turn *turn, int max_depth, Budget *budget) {
    Selective search = search_for(turn, budget);
    Choice choice = selective_deepen(&search, &turn->position, max_depth);
    if (choice.value != VALUE_LOST)
        return choice;
    /*
     * With the last move's proofs, every move of a lost position looks equally bad. A fresh search
     * finds the one that holds out longest, and the opponent may miss the win.
     */
    transpositions_clear(search.table);
    choice.move = selective_deepen(&search, &turn->position, max_depth).move;
    return choice;
}

static Square choose(Turn *turn) {
    Choice choice = think(turn, USUAL_NODES, deepen);
    /* A move that took no search still gets a score, from a glance that also judges a race. */
    if (choice.depth == 0) {
        Selective search = search_for(turn, &(Budget){UNLIMITED});
        choice.depth = GLANCE_DEPTH;
        choice.value =
            selective_value(&search, &turn->position, GLANCE_DEPTH, VALUE_LOST, VALUE_WON);
    }
    turn->thought.is_told = true;
    turn->thought.depth = choice.depth;
    turn->thought.score = value_is_proven(choice.value)
                              ? choice.value / VALUE_WON * SCORE_WON
                              : score_of_chance(value_chance(choice.value));
    return choice.move;
}

const Strategy STRATEGY_NEURAL = {
    .name = "neural",
    .summary = "Alpha-beta over a small trained network; the strongest",
    .thinks = true,
    .demo_settings = "nodes=500",
    .settings = {LIMIT_SETTINGS(50000), NETWORK_SETTING},
    .choose = choose,
    .open = open_table,
    .begin_game = begin_game,
    .close = thinking_table_free,
};
