/*
 * Counts a search's work in nodes, and tells it when to stop. A limit on nodes gives the same
 * result on every machine. Anything else, such as a clock or a signal, cancels the search through a
 * callback.
 */
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

#define UNLIMITED INT64_MAX

enum { NODES_BETWEEN_POLLS = 512 };

typedef struct {
    int64_t node_limit;
    bool (*may_go_on)(void *context); /* polled now and then; may be NULL */
    void *context;
    int64_t nodes, next_poll;
    bool is_spent;     /* from now on a search's results mean nothing, and must not be stored */
    bool is_cancelled; /* by may_go_on() */
} Budget;

static inline void budget_spend(Budget *budget, int64_t nodes) {
    budget->nodes += nodes;
    if (budget->nodes >= budget->node_limit) {
        budget->is_spent = true;
    } else if (budget->nodes >= budget->next_poll && !budget->is_spent) {
        budget->next_poll = budget->nodes + NODES_BETWEEN_POLLS;
        budget->is_cancelled = budget->may_go_on && !budget->may_go_on(budget->context);
        budget->is_spent = budget->is_cancelled;
    }
}

/* Allows `nodes` more from now on, unless the search was cancelled. */
static inline void budget_renew(Budget *budget, int64_t nodes) {
    budget->node_limit = budget->nodes + LESSER(nodes, UNLIMITED - budget->nodes);
    budget->is_spent = budget->is_cancelled;
}
