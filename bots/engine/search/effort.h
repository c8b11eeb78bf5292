/* What a search may spend. Nodes are the same on every machine; the clock is the last resort. */
#pragma once

#include "base/clock.h"

#include <stdbool.h>

#define UNLIMITED INT64_MAX

enum { NODES_BETWEEN_CLOCKS = 512, SQUARES_FOR_A_NODE = 4 };

typedef struct {
    int64_t node_limit;
    Micros stop_at; /* on clock_steady() */
    int64_t nodes, next_clock;
    bool is_spent, ran_out_of_time;
} Effort;

static inline void effort_spend(Effort *effort, int nodes) {
    effort->nodes += nodes;
    if (effort->nodes >= effort->node_limit) {
        effort->is_spent = true;
    } else if (effort->nodes >= effort->next_clock) {
        effort->next_clock = effort->nodes + NODES_BETWEEN_CLOCKS;
        effort->is_spent = effort->ran_out_of_time = clock_steady() >= effort->stop_at;
    }
}

/* A walk square by square counts as the nodes it could have bought, so that nodes track time. */
static inline void effort_spend_on_walk(Effort *effort, int squares) {
    effort_spend(effort, 1 + squares / SQUARES_FOR_A_NODE);
}
