#include "bots/engine/thinking.h"

static int64_t node_limit(const SettingValues *settings, int64_t usual_nodes) {
    const int *given = settings->numbers;
    if (given[SETTING_NODES])
        return given[SETTING_NODES];
    return given[SETTING_DEPTH] || given[SETTING_TIME] ? UNLIMITED : usual_nodes;
}

TranspositionTable *thinking_table_new(const SettingValues *settings, int64_t usual_nodes) {
    TranspositionTable *table = NEW(TranspositionTable);
    *table = transpositions_for(node_limit(settings, usual_nodes));
    return table;
}

void thinking_table_free(void *table) {
    transpositions_free(table);
    free(table);
}

static bool is_before(void *deadline) {
    return clock_steady() < *(const Micros *)deadline;
}

Choice think(Turn *turn, int64_t usual_nodes, Deepen *deepen) {
    const Position *position = &turn->position;
    Moves safe = kit_safe_moves(position);
    if (safe.count <= 1)
        return (Choice){safe.count ? safe.to[0] : position_moves(position).to[0]};
    const int *given = turn->settings->numbers;
    int depth = given[SETTING_DEPTH] ? given[SETTING_DEPTH] : MAX_PLIES;
    Micros own_deadline =
        given[SETTING_TIME] ? clock_steady() + MILLISECONDS(given[SETTING_TIME]) : UNLIMITED;
    Micros stop_at = LESSER(own_deadline, turn->deadline);
    Budget budget = {node_limit(turn->settings, usual_nodes), is_before, &stop_at};
    Choice choice = {0};
    if (kit_is_sealed(turn->kit, position))
        choice.move =
            path_longest(&position->open, position_mover(position), race_allowance(depth), &budget)
                .first_step;
    else
        choice = deepen(turn, depth, &budget);
    turn->was_cut_short = budget.is_cancelled && turn->deadline < own_deadline;
    turn->thought.nodes = budget.nodes;
    return choice;
}
