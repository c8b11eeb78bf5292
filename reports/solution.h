/* What the solver found in one position. */
#pragma once

#include "referee/game/analysis.h"
#include "reports/data.h"

typedef struct {
    uint64_t nodes;
    double seconds;
    bool was_interrupted;
} SolverStats;

/* Reports on the position after all the game's moves. `is_finished` is false if the solver was
 * stopped. */
void solution_report(const GameRecord *game, const Solution *solution, bool is_finished,
                     SolverStats stats, Output output);
/* Adds "1.2 s, 2.4 million nodes; winning 2|2; losing none; unproven 1|2 2|1". */
void solution_add_progress(const Solution *solution, SolverStats stats, Text *text);

/* The same two for a shard, whose lines start from `position`. */
void solver_shard_report(const Position *position, const SolverShard *shard, SolverStats stats,
                         Output output);
void solver_shard_add_progress(const SolverShard *shard, SolverStats stats, Text *text);

/* Adds "1.2 s, 2.4 million nodes". */
void solver_stats_write(SolverStats stats, Text *text);
/* Adds the keys winning, proven_winning, proven_losing and unproven. */
void solution_add_json(const Solution *solution, cJSON *object);
cJSON *move_list_json(const Moves *moves);
